package remote

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Exit statuses of ssh: its own, and those that it passes on.
const (
	statusUsage    = 64
	statusNotFound = 127
	statusSSH      = 255
)

// explain says why a login ended before the relay's greeting, and what to do.
func explain(machine string, status int, stderr string) error {
	says := func(text string) bool { return strings.Contains(stderr, text) }
	stderr = strings.TrimSpace(stderr)
	last := model.Line(strings.TrimSpace(stderr[strings.LastIndexAny(stderr, "\r\n")+1:]))
	switch {
	case status == statusSSH && says("IDENTIFICATION HAS CHANGED"):
		return fmt.Errorf("its host key has changed; run `ssh %s` to see the warning", machine)
	case status == statusSSH && says("Host key verification failed"):
		return fmt.Errorf("its host key is unknown; run `ssh %s` once to check and accept it", machine)
	case status == statusSSH && (says("Permission denied (") || says("Too many authentication failures")):
		return fmt.Errorf("the login was refused; `ssh %s` must work without a prompt, so load your key with ssh-add", machine)
	case status == statusSSH && last != "":
		return fmt.Errorf("ssh failed: %s", strings.TrimPrefix(last, "ssh: "))
	case status == statusNotFound || says("Command not found"):
		return fmt.Errorf("agenttui is not installed there, or not on PATH; install it, or name it with --remote %s=/path/to/agenttui", machine)
	case status == statusUsage && says(`unknown command "relay"`):
		return errors.New("the agenttui there has no relay; install the same release on both machines")
	case last != "":
		return fmt.Errorf("the relay did not start (exit status %d): %s", status, last)
	default:
		return fmt.Errorf("the relay did not start (exit status %d)", status)
	}
}
