package agent

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	versionTimeout = 5 * time.Second
	// outputGrace is how long a child that the program left behind may keep its output open.
	outputGrace = 200 * time.Millisecond
)

// Release is a version of an agent.
type Release [3]int

// ParseRelease reads the version that text starts with, such as "2.1.9 (Claude Code)".
func ParseRelease(text string) (r Release, ok bool) {
	_, err := fmt.Sscanf(text, "%d.%d.%d", &r[0], &r[1], &r[2])
	return r, err == nil
}

func (r Release) String() string { return fmt.Sprintf("%d.%d.%d", r[0], r[1], r[2]) }

// Compare orders releases, oldest first.
func (r Release) Compare(other Release) int { return slices.Compare(r[:], other[:]) }

// Before reports whether r is the older.
func (r Release) Before(other Release) bool { return r.Compare(other) < 0 }

// AskVersion runs a program on the PATH with --version. A wrapper may print other
// versions, such as Node's, so it takes the line that contains mark, if any, or
// else the last.
func AskVersion(ctx context.Context, getenv Getenv, program, mark string) (release Release, ok bool) {
	path, found := FindProgram(getenv, program)
	if !found {
		return Release{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a wrapper script must not outlive the limit, or prompt
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = outputGrace
	output, _ := cmd.Output() // a version is good whatever came after it
	for line := range strings.Lines(string(output)) {
		if version, isVersion := ParseRelease(line); isVersion {
			if release, ok = version, true; mark != "" && strings.Contains(line, mark) {
				break
			}
		}
	}
	return release, ok
}
