package claude

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/regular"
	"github.com/agenttui/agenttui/internal/settings"
)

const (
	versionTimeout = 5 * time.Second
	// outputGrace is how long a child that the program left behind may hold its output open.
	outputGrace = 200 * time.Millisecond
	// transcriptHeadBytes is how far into a transcript to look for a version.
	transcriptHeadBytes = 1 << 20
)

// release is a version of Claude Code.
type release [3]int

// parseRelease reads the version that text starts with, such as "2.1.9 (Claude Code)".
func parseRelease(text string) (r release, ok bool) {
	_, err := fmt.Sscanf(text, "%d.%d.%d", &r[0], &r[1], &r[2])
	return r, err == nil
}

func (r release) String() string { return fmt.Sprintf("%d.%d.%d", r[0], r[1], r[2]) }

func (r release) compare(other release) int { return slices.Compare(r[:], other[:]) }

func (r release) before(other release) bool { return r.compare(other) < 0 }

// Version implements [agent.Versioned]. It is the oldest that reads the settings:
// that of the program on the PATH, or of a running session, such as an editor's.
// Failing those, it is the version that was last used.
func (a Adapter) Version(ctx context.Context, getenv agent.Getenv) string {
	versions := askVersion(ctx, getenv)
	if dir := a.ConfigDir(getenv); dir != "" {
		if versions = append(versions, runningVersions(a.RegistryDir(dir))...); len(versions) == 0 {
			versions = transcriptVersion(newestTranscript(dir))
		}
	}
	if len(versions) == 0 {
		return ""
	}
	return slices.MinFunc(versions, release.compare).String()
}

func askVersion(ctx context.Context, getenv agent.Getenv) []release {
	path, found := agent.FindProgram(getenv, program)
	if !found {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a wrapper script must not outlive the limit, or prompt
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = outputGrace
	output, _ := cmd.Output() // a version is good whatever came after it
	var last []release
	for line := range strings.Lines(string(output)) {
		if version, ok := parseRelease(line); ok {
			if last = []release{version}; strings.Contains(line, "(Claude Code)") {
				break // a wrapper may print other versions, such as Node's
			}
		}
	}
	return last
}

// stamp is what a registry entry or a line of a transcript says of its writer.
type stamp struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
}

func runningVersions(registry string) []release {
	var versions []release
	entries, _ := os.ReadDir(registry)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		listed := settings.Peek[stamp](filepath.Join(registry, entry.Name()), settings.PlainJSON)
		// A crash leaves its entry behind.
		if version, ok := parseRelease(listed.Version); ok && listed.PID > 0 && syscall.Kill(listed.PID, 0) == nil {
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
func transcriptVersion(path string) []release {
	file, _, err := regular.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, transcriptHeadBytes))
	for line := range bytes.Lines(head) {
		var entry stamp
		_ = agent.DecodeObject(line, &entry) // a torn line has no version
		if version, ok := parseRelease(entry.Version); ok {
			return []release{version}
		}
	}
	return nil
}
