// Package launch runs an agent's command line as a known session, through
// `agenttui run`: in a new window of the person's own tmux, or in this process.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/setup/self"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// maxArgument is the longest argument that Linux takes. macOS takes more.
const maxArgument = 128<<10 - 1

// keepOpen runs its arguments, and keeps the window open if they fail, so that the error can be
// read. An end by SIGHUP, SIGINT, SIGKILL or SIGTERM was someone's wish, and is no failure.
// The shell outlives a ctrl+c, since its exit would take the terminal from the agent.
const keepOpen = `trap : INT QUIT
"$@"
status=$?
case $status in 0|129|130|137|143) exit $status; esac
stty sane 2>/dev/null
printf '\n\a%s ended with status %s. Press enter to close this window.' "$0" $status
read -r line`

// ErrOutsideTmux is returned for a window that has no tmux to open in.
var ErrOutsideTmux = errors.New("not inside tmux")

// Command is an agent's command line, and where it runs.
type Command struct {
	// Home is agenttui's folder, whose bridge gets the session.
	Home home.Home
	// Argv begins with a program on this process's PATH.
	Argv []string
	// Dir is an absolute path.
	Dir string
	// Name is the window's, by default that of Dir.
	Name string
}

// Window is one that has been opened.
type Window struct {
	// Pane has no Source, since no session has been seen there yet.
	Pane model.Pane
	// PID is the agent's parent, which lives for as long as the window stays open.
	PID int
}

// InTmux reports whether this process has a tmux to open windows in.
func InTmux() bool { return tmux.Own() != "" }

// Check returns what would keep the command from starting, as far as that shows beforehand.
// [Command.InWindow] and [Command.Here] check too.
func (c Command) Check() error {
	_, err := c.resolve()
	return err
}

// resolve returns Argv with the program's whole path, which means the same in any folder.
func (c Command) resolve() ([]string, error) {
	switch info, err := os.Stat(c.Dir); {
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil || !info.IsDir():
		return nil, fmt.Errorf("%s is not a folder", c.Dir)
	}
	program, err := exec.LookPath(c.Argv[0])
	if err != nil {
		return nil, fmt.Errorf("%s is not on the PATH", c.Argv[0])
	}
	for _, arg := range c.Argv[1:] {
		switch {
		case len(arg) > maxArgument:
			return nil, fmt.Errorf("a text of %d bytes is too long for a command line, which takes %d; put it in a file, and name that", len(arg), maxArgument)
		case strings.Contains(arg, "\x00"):
			return nil, errors.New("a command line cannot hold a NUL byte")
		}
	}
	program, err = filepath.Abs(program)
	return append([]string{program}, c.Argv[1:]...), err
}

// InWindow runs the command in a new window, with this process's environment.
// Unless the person is to stay, the window is selected. Outside tmux, its error says what to run instead.
func (c Command) InWindow(ctx context.Context, stay bool) (Window, error) {
	run, argv, err := c.commandLines()
	if err != nil {
		return Window{}, err
	}
	server := tmux.Own()
	if server == "" {
		return Window{}, fmt.Errorf("%w; run: %s && agenttui run -- %s", ErrOutsideTmux, shellquote.Line("cd", c.Dir), shellquote.Line(c.Argv...))
	}
	pane, err := server.Open(ctx, tmux.Window{
		Name: cmp.Or(c.Name, filepath.Base(c.Dir)), Dir: c.Dir, Background: stay,
		Input: handover{dir: c.Dir, env: os.Environ(), argv: argv}.encode(),
		Argv:  slices.Concat([]string{"/bin/sh", "-c", keepOpen, filepath.Base(argv[0])}, run, []string{"--" + ReceiveFlag, "--"}),
	})
	return Window{Pane: model.Pane{ID: pane.ID, Address: pane.Address, Socket: string(server)}, PID: pane.PID}, err
}

// Here replaces this process with the command, and so returns only if it fails.
func (c Command) Here() error {
	run, argv, err := c.commandLines()
	if err != nil {
		return err
	}
	if err := enter(c.Dir); err != nil {
		return err
	}
	return fmt.Errorf("run %s: %w", c.Argv[0], syscall.Exec(run[0], slices.Concat(run, []string{"--"}, argv), os.Environ()))
}

// commandLines returns that of `agenttui run`, and the agent's.
func (c Command) commandLines() (run, argv []string, err error) {
	if argv, err = c.resolve(); err != nil {
		return nil, nil, err
	}
	binary, err := self.Path()
	return []string{binary, "--home", c.Home.Dir, "run"}, argv, err
}

// enter changes this process's folder as a shell's cd does.
func enter(dir string) error {
	if err := os.Chdir(dir); err != nil {
		return err
	}
	return os.Setenv("PWD", dir)
}
