package claude

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/settings"
)

const (
	versionTimeout = 5 * time.Second
	// outputGrace is how long a child that the program left behind may hold its output open.
	outputGrace = 200 * time.Millisecond
)

// release is a version of Claude Code.
type release [3]int

// parseRelease finds the first line that starts with a version, such as "2.1.9 (Claude Code)".
func parseRelease(text string) (release, bool) {
	for line := range strings.Lines(text) {
		var r release
		if _, err := fmt.Sscanf(line, "%d.%d.%d", &r[0], &r[1], &r[2]); err == nil {
			return r, true
		}
	}
	return release{}, false
}

func (r release) String() string { return fmt.Sprintf("%d.%d.%d", r[0], r[1], r[2]) }

func (r release) before(other release) bool { return slices.Compare(r[:], other[:]) < 0 }

// Version implements [agent.Versioned]. It asks the program on the PATH, and
// failing that takes the oldest version in the registry.
func (a Adapter) Version(ctx context.Context, getenv agent.Getenv) string {
	version, known := askVersion(ctx, getenv)
	if dir := a.ConfigDir(getenv); !known && dir != "" {
		version, known = oldestListed(a.RegistryDir(dir))
	}
	if !known {
		return ""
	}
	return version.String()
}

func askVersion(ctx context.Context, getenv agent.Getenv) (release, bool) {
	path, found := agent.FindProgram(getenv, program)
	if !found {
		return release{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a wrapper script must not outlive the limit, or prompt
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = outputGrace
	output, _ := cmd.Output() // a version is good whatever came after it
	return parseRelease(string(output))
}

func oldestListed(registry string) (oldest release, known bool) {
	type listing struct {
		Version string `json:"version"`
	}
	entries, _ := os.ReadDir(registry)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		listed := settings.Peek[listing](filepath.Join(registry, entry.Name()), settings.PlainJSON)
		if version, ok := parseRelease(listed.Version); ok && (!known || version.before(oldest)) {
			oldest, known = version, true
		}
	}
	return oldest, known
}
