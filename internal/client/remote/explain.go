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

// The texts that tell of a refused login, in lower case.
var (
	// keyRefusals are mended with a key that the server takes.
	keyRefusals = []string{
		"permission denied (", "permission denied, please", "too many authentication failures", "authentication failed",
		"no supported authentication methods",
	}
	// serverRefusals are mended on the server, so the person is shown its own words.
	serverRefusals = []string{"unable to negotiate", "access denied", "does not permit you to ssh"}
	// accountRefusals come after the key was taken, with any exit status.
	accountRefusals = []string{"password has expired", "account has expired", "account is currently not available", "allows sftp connections only"}
)

// errClosed is all that ssh says both of a server that is restarting, and of one that bars the account.
var errClosed = errors.New("the server closed the connection during the login")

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
func explain(machine string, status int, output string) error {
	output = strings.TrimSpace(output)
	says := func(text string) bool { return strings.Contains(strings.ToLower(output), text) }
	last := model.Line(strings.TrimSpace(output[strings.LastIndexAny(output, "\r\n")+1:]))
	switch {
	case status == statusSSH && says("identification has changed"):
		return loginErrorf("its host key has changed; run `ssh %s` to see the warning", machine)
	case status == statusSSH && says("host key verification failed"):
		return loginErrorf("its host key is unknown; run `ssh %s` once to check and accept it", machine)
	case status == statusSSH && slices.ContainsFunc(keyRefusals, says):
		return loginErrorf("the login was refused; `ssh %s` must work without a prompt, so load your key with ssh-add", machine)
	case status == statusSSH && slices.ContainsFunc(serverRefusals, says), slices.ContainsFunc(accountRefusals, says):
		return loginErrorf("the login was refused: %s", last)
	case status == statusSSH && strings.HasPrefix(last, "Connection closed by ") && !says("kex_exchange_identification") && !says("by unknown port"):
		return errClosed // the other two are said before any login, or of a proxy
	case status == statusSSH && last != "":
		return fmt.Errorf("ssh failed: %s", strings.TrimPrefix(last, "ssh: "))
	case status == statusNotFound || strings.Contains(output, "Command not found"): // as csh says it
		return fmt.Errorf("agenttui is not installed there, or not on PATH; install it, or name it with --remote %s=/path/to/agenttui", machine)
	case status == statusUsage && says(`unknown command "relay"`):
		return errors.New("the agenttui there has no relay; install the same release on both machines")
	case last != "":
		return fmt.Errorf("the relay did not start (exit status %d): %s", status, last)
	default:
		return fmt.Errorf("the relay did not start (exit status %d)", status)
	}
}
