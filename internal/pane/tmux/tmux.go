// Package tmux runs the tmux commands that agenttui needs. Every call has a time
// limit, and no text given to it is ever read as a command, option or format.
package tmux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	callTimeout = 4 * time.Second
	// pipeGrace bounds the wait for an ended client's pipes, which it has
	// handed to the server and which a hung server never closes.
	pipeGrace = 500 * time.Millisecond
)

var (
	// ErrNoServer is returned when nothing listens on the socket.
	ErrNoServer = errors.New("the tmux server has gone")
	// ErrTimeout is returned when the server does not answer in time.
	ErrTimeout = errors.New("tmux does not answer")
)

// Server is a tmux server, named by the path of its socket.
type Server string

// Claim returns the server and pane that an environment names. A popup has a
// server and no pane.
func Claim(getenv func(name string) string) model.PaneClaim {
	// $TMUX is "socket,pid,session", and the socket's path may contain commas.
	fields := strings.Split(getenv("TMUX"), ",")
	socket := strings.Join(fields[:max(1, len(fields)-2)], ",")
	if !filepath.IsAbs(socket) {
		return model.PaneClaim{}
	}
	claim := model.PaneClaim{Socket: socket}
	if id := model.PaneID(getenv("TMUX_PANE")); IsPaneID(id) {
		claim.ID = id
	}
	return claim
}

// Own returns the server that this process runs under, or "" outside tmux.
func Own() Server { return Server(Claim(os.Getenv).Socket) }

// IsPaneID reports whether id has the form "%3", the only target that we use.
func IsPaneID(id model.PaneID) bool {
	digits, ok := strings.CutPrefix(string(id), "%")
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

// Attached reports whether any client is attached, without asking the server:
// tmux keeps the socket's execute bit set for as long as one is.
func (s Server) Attached() bool {
	info, err := os.Stat(string(s))
	return err == nil && info.Mode()&0o100 != 0
}

// command is one tmux command and its arguments.
type command []string

// call is one run of the tmux client.
type call struct {
	commands []command
	// pane is the target that the commands name, if they name one.
	pane  *model.PaneID
	stdin string
	dir   string
}

func (s Server) run(ctx context.Context, c call) (string, error) {
	if c.pane != nil && !IsPaneID(*c.pane) {
		return "", fmt.Errorf("%q is not a tmux pane id", *c.pane)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	program, err := s.Program(ctx)
	if err != nil {
		return "", err
	}
	return s.runWith(ctx, program, c)
}

func (s Server) runWith(ctx context.Context, program string, c call) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, s.arguments(c.commands)...)
	cmd.Stdout, cmd.Stderr, cmd.Dir, cmd.WaitDelay = &stdout, &stderr, c.dir, pipeGrace
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	err := cmd.Run()
	message := strings.TrimSpace(stderr.String())
	switch {
	case err == nil:
		return stdout.String(), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", ErrTimeout
	case strings.HasPrefix(message, "no server running"):
		return "", ErrNoServer
	default:
		return "", fmt.Errorf("tmux %s: %s", c.commands[0][0], cmp.Or(message, err.Error()))
	}
}

func (s Server) arguments(commands []command) []string {
	// Without -u, a bridge that has no locale gets "_" for all but ASCII.
	args := []string{"-u", "-S", string(s)}
	for i, command := range commands {
		if i > 0 {
			args = append(args, ";")
		}
		for _, arg := range command {
			// A final semicolon would end the command.
			if rest, ok := strings.CutSuffix(arg, ";"); ok {
				arg = rest + `\;`
			}
			args = append(args, arg)
		}
	}
	return args
}
