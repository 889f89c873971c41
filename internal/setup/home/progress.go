package home

import (
	"os"
	"path/filepath"
)

// A bridge that is still starting has no socket, so it tells those who wait for it by a file.
func (h Home) progressFile() string { return filepath.Join(h.Dir, "progress") }

// SetProgress says how far a long start has come. A start goes on even if that cannot be written.
func (h Home) SetProgress(text string) { _ = os.WriteFile(h.progressFile(), []byte(text), 0o600) }

// ClearProgress says that the start is over.
func (h Home) ClearProgress() { os.Remove(h.progressFile()) }

// Progress returns what was last set, or nothing. It may be from a bridge that has been killed.
func (h Home) Progress() string {
	text, _ := os.ReadFile(h.progressFile())
	return string(text)
}
