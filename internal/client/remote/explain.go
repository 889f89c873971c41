package remote

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Exit statuses of ssh: its own, and those that it passes on.
const (
	statusUsage    = 64
	statusNotFound = 127
	statusSSH      = 255
)

// refusals are how ssh says that a server would not let us in.
var refusals = []string{"Permission denied (", "Permission denied, please", "Too many authentication failures", "Authentication failed"}

// loginError is a login that would fail again until a person has acted. A server
// counts each such try against us, and may ban our address after a few.
type loginError struct {
	cause string
	// retry has room for one signal, that the person wants another try.
	retry chan struct{}
}

func loginErrorf(format string, args ...any) error {
	return &loginError{fmt.Sprintf(format, args...), make(chan struct{}, 1)}
}

func (e *loginError) Error() string { return e.cause }

// Retry lets the link that failed log in once more, when it is next dialled.
func (e *loginError) Retry() {
	select {
	case e.retry <- struct{}{}:
	default:
	}
}

// explain says why a login ended before the relay's greeting, and what to do.
func explain(machine string, status int, stderr string) error {
	says := func(text string) bool { return strings.Contains(stderr, text) }
	stderr = strings.TrimSpace(stderr)
	last := model.Line(strings.TrimSpace(stderr[strings.LastIndexAny(stderr, "\r\n")+1:]))
	switch {
	case status == statusSSH && says("IDENTIFICATION HAS CHANGED"):
		return loginErrorf("its host key has changed; run `ssh %s` to see the warning", machine)
	case status == statusSSH && says("Host key verification failed"):
		return loginErrorf("its host key is unknown; run `ssh %s` once to check and accept it", machine)
	case status == statusSSH && slices.ContainsFunc(refusals, says):
		return loginErrorf("the login was refused; `ssh %s` must work without a prompt, so load your key with ssh-add", machine)
	case status == statusSSH && says("Unable to negotiate"), says("Your password has expired"), says("account has expired"), says("account is currently not available"):
		return loginErrorf("the login was refused: %s", last)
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
