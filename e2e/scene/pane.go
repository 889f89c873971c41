package scene

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// keyGuard is longer than any time for which the dashboard ignores a deciding key.
const keyGuard = 900 * time.Millisecond

// Pane is a tmux pane.
type Pane struct {
	ID   model.PaneID
	Tmux *Tmux

	project string
}

// Dashboard opens the dashboard in a tmux session of its own, and waits until it has connected.
func (s *Scene) Dashboard(width, height int, args ...string) *Pane {
	s.tb.Helper()
	name := "dashboard" + strconv.Itoa(s.next())
	return s.Tmux().Session(name, width, height, "desk", append([]string{"agenttui"}, args...)...).WantText("● connected")
}

// Split opens a pane beside this one, as [Tmux.Session] opens a session.
func (p *Pane) Split(project string, argv ...string) *Pane {
	p.Tmux.scene.tb.Helper()
	return p.Tmux.open(project, argv, "split-window", "-h", "-t", string(p.ID))
}

// Claude enters a command line at the pane's shell, and returns the session that it starts.
func (p *Pane) Claude(line string) *Claude {
	p.Tmux.scene.tb.Helper()
	return p.Enter(line).Tmux.scene.AwaitClaude(p.project)
}

// Process returns the process that the pane was opened with, once that has taken the pane's terminal.
func (p *Pane) Process() *Process {
	p.Tmux.scene.tb.Helper()
	pid := p.Tmux.number(string(p.ID), "#{pane_pid}")
	p.Tmux.scene.Eventually(func() error {
		info, gone := proc.Read(pid)
		return Unless(gone != nil || info.Terminal != 0, "the process of pane %s has no terminal", p.ID)
	})
	return p.Tmux.scene.Process(pid)
}

// Do runs a tmux command with this pane as its target.
func (p *Pane) Do(command string, args ...string) string {
	p.Tmux.scene.tb.Helper()
	return p.Tmux.Do(append([]string{command, "-t", string(p.ID)}, args...)...)
}

// Press sends keys by their tmux names, such as "j", "Enter" and "Escape". Keys
// given together arrive together, which a program may take for a paste. Those of
// two calls never do, however busy the machine is.
func (p *Pane) Press(keys ...string) *Pane {
	p.Tmux.scene.tb.Helper()
	p.awaitInputRead()
	p.Do("send-keys", keys...)
	return p
}

// awaitInputRead waits until the pane's program has read all that was sent to it.
func (p *Pane) awaitInputRead() {
	p.Tmux.scene.tb.Helper()
	name := strings.TrimSpace(p.Do("display-message", "-p", "#{pane_tty}"))
	terminal, err := unix.Open(name, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	p.Tmux.scene.check(err)
	defer unix.Close(terminal) //nolint:errcheck // it was only looked at
	p.Tmux.scene.Eventually(func() error {
		input := []unix.PollFd{{Fd: int32(terminal), Events: unix.POLLIN}} //nolint:gosec // a descriptor is small
		if _, err := unix.Poll(input, 0); err != nil {
			return err
		}
		return Unless(input[0].Revents != unix.POLLIN, "the program in pane %s does not read its keys", p.ID)
	})
}

// Decide presses a deciding key as a person would, after time to read the screen.
func (p *Pane) Decide(key string) *Pane {
	p.Tmux.scene.tb.Helper()
	time.Sleep(keyGuard) // the guard is a matter of time alone, and a press that came early would extend it
	return p.Press(key)
}

// Type sends text as it is.
func (p *Pane) Type(text string) *Pane {
	p.Tmux.scene.tb.Helper()
	return p.paste(text, "-r")
}

// Enter types a line and presses Enter.
func (p *Pane) Enter(line string) *Pane {
	p.Tmux.scene.tb.Helper()
	return p.Type(line + "\r")
}

// Paste pastes text, in brackets if the pane's program asked for them.
func (p *Pane) Paste(text string) *Pane {
	p.Tmux.scene.tb.Helper()
	p.awaitInputRead()
	return p.paste(text, "-p")
}

func (p *Pane) paste(text, flag string) *Pane {
	p.Tmux.scene.tb.Helper()
	load := p.Tmux.command(p.Tmux.scene.tb.Context(), "load-buffer", "-b", "scene", "-", ";", "paste-buffer", "-d", flag, "-b", "scene", "-t", string(p.ID))
	load.Stdin = strings.NewReader(text)
	p.Tmux.scene.check(load.Run())
	return p
}

// Screen returns the text that the pane shows.
func (p *Pane) Screen() string {
	p.Tmux.scene.tb.Helper()
	return p.Do("capture-pane", "-p")
}

// WantScreen waits until the screen is as wanted, and returns it.
func (p *Pane) WantScreen(what string, ok func(screen string) bool) string {
	p.Tmux.scene.tb.Helper()
	var screen string
	p.Tmux.scene.Eventually(func() error {
		screen = p.Screen()
		return Unless(ok(screen), "want %s on the screen:\n%s", what, screen)
	})
	return screen
}

// WantText waits until the screen shows all of these at once.
func (p *Pane) WantText(texts ...string) *Pane {
	p.Tmux.scene.tb.Helper()
	p.WantScreen(shellquote.Line(texts...), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
	return p
}

// WantNoText waits until the screen shows none of these. It can pass on an old
// screen, so wait for something new first.
func (p *Pane) WantNoText(texts ...string) *Pane {
	p.Tmux.scene.tb.Helper()
	p.WantScreen("none of "+shellquote.Line(texts...), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(screen, text) })
	})
	return p
}
