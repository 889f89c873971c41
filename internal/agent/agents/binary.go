package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/agenttui/agenttui/internal/setup/settings"
)

// Binary returns the path of this program for hooks to run. It prefers the name
// that the program was started by: a package manager keeps that link, and moves
// the file behind it with each upgrade.
func Binary() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find this program: %w", err)
	}
	if isTemporary(path) {
		return "", fmt.Errorf("this copy of agenttui was built by `go run`, and Go will delete it (%s); run `go install ./cmd/agenttui`, then `agenttui install`", path)
	}
	if invoked, err := exec.LookPath(os.Args[0]); err == nil && settings.IsSameFile(invoked, path) {
		return filepath.Abs(invoked)
	}
	return path, nil
}

// isTemporary reports whether a binary lies in Go's work folder or build cache.
func isTemporary(path string) bool {
	return regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{2}/[0-9a-f]{64}-d)/[^/]+$`).MatchString(path)
}
