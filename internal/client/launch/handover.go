package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/pane/tmux"
)

// ReceiveFlag is the flag of `agenttui run` that makes its argument the buffer to [Receive] from.
const ReceiveFlag = "from-tmux-buffer"

const (
	// ofTerminal are the variables that describe a terminal, so the caller's are wrong in a new window.
	ofTerminal = "TERM TERM_PROGRAM TERM_PROGRAM_VERSION TMUX TMUX_PANE COLUMNS LINES GPG_TTY"
	// ofLogin are those that tmux renews as a client attaches, so a long-running dashboard's may be stale.
	ofLogin = "DISPLAY WAYLAND_DISPLAY XAUTHORITY WINDOWID KRB5CCNAME SSH_ASKPASS SSH_AUTH_SOCK SSH_AGENT_PID SSH_CONNECTION"
)

// handover is what a new window gets from its caller. It goes through a tmux buffer, since a tmux
// command holds only 16 KB, and the keys in an environment belong in no command line or file.
type handover struct {
	dir       string
	env, argv []string
}

// encode joins the parts with NULs, which none can hold. An empty part, which no variable is, ends the environment.
func (h handover) encode() string {
	env := slices.DeleteFunc(slices.Clone(h.env), func(entry string) bool { return entry == "" })
	return strings.Join(slices.Concat([]string{h.dir}, env, []string{""}, h.argv), "\x00")
}

func decode(text string) (handover, error) {
	parts := strings.Split(text, "\x00")
	end := slices.Index(parts, "")
	if end < 1 || end == len(parts)-1 {
		return handover{}, errors.New("the buffer holds no command")
	}
	return handover{dir: parts[0], env: parts[1:end], argv: parts[end+1:]}, nil
}

// Receive is the new window's side of [Command.InWindow]. It gives this process
// the caller's environment and the command's folder, and returns the command line.
func Receive(ctx context.Context, buffer string) ([]string, error) {
	text, err := tmux.Own().Take(ctx, buffer)
	if err != nil {
		return nil, fmt.Errorf("get the command from tmux: %w", err)
	}
	h, err := decode(text)
	if err != nil {
		return nil, err
	}
	env := environment(h.env, os.Environ())
	os.Clearenv()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value) // it fails only for an entry with no name, which nothing can look up
	}
	return h.argv, enter(h.dir)
}

// environment returns the caller's variables, and after them those that the window knows better.
func environment(caller, window []string) []string {
	isOneOf := func(names, entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(strings.Fields(names), name)
	}
	return slices.Concat(
		slices.DeleteFunc(caller, func(entry string) bool { return isOneOf(ofTerminal, entry) }),
		slices.DeleteFunc(window, func(entry string) bool { return !isOneOf(ofTerminal, entry) && !isOneOf(ofLogin, entry) }),
	)
}
