package claude

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/internal/sys/safefile"
)

// transcriptHeadBytes is how far into a transcript to look for a version.
const transcriptHeadBytes = 1 << 20

// Version implements [agent.Versioned]. It is the oldest that reads the settings:
// that of the program on the PATH, or of a running session, such as an editor's.
// Failing those, it is the version that was last used.
func (a Adapter) Version(ctx context.Context, getenv agent.Getenv) string {
	var versions []agent.Release
	if version, ok := agent.AskVersion(ctx, getenv, program, "(Claude Code)"); ok {
		versions = append(versions, version)
	}
	if dir := a.ConfigDir(getenv); dir != "" {
		if versions = append(versions, runningVersions(a.RegistryDir(dir))...); len(versions) == 0 {
			versions = transcriptVersion(newestTranscript(dir))
		}
	}
	if len(versions) == 0 {
		return ""
	}
	return slices.MinFunc(versions, agent.Release.Compare).String()
}

// writerInfo is what a registry entry or a line of a transcript says of its writer.
type writerInfo struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
}

func runningVersions(registry string) []agent.Release {
	var versions []agent.Release
	entries, _ := os.ReadDir(registry)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		listed := settings.Peek[writerInfo](filepath.Join(registry, entry.Name()), settings.PlainJSON)
		// A crash leaves its entry behind.
		if version, ok := agent.ParseRelease(listed.Version); ok && listed.PID > 0 && syscall.Kill(listed.PID, 0) == nil {
			versions = append(versions, version)
		}
	}
	return versions
}

func newestTranscript(configDir string) string {
	var newest string
	var written time.Time
	names, _ := fs.Glob(os.DirFS(configDir), "projects/*/*"+transcriptExt)
	for _, name := range names {
		path := filepath.Join(configDir, name)
		if info, err := os.Stat(path); err == nil && info.ModTime().After(written) {
			newest, written = path, info.ModTime()
		}
	}
	return newest
}

// transcriptVersion returns the version that began a transcript, if its first lines tell.
func transcriptVersion(path string) []agent.Release {
	file, _, err := safefile.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, transcriptHeadBytes))
	for line := range bytes.Lines(head) {
		var entry writerInfo
		_ = agent.DecodeObject(line, &entry) // a torn line has no version
		if version, ok := agent.ParseRelease(entry.Version); ok {
			return []agent.Release{version}
		}
	}
	return nil
}
