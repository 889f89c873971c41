package scene

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/creack/pty"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// tmuxConfig names a command, since a login shell would replace the scene's PATH.
const tmuxConfig = `
set -g default-command /bin/sh
set -g status off
set -s escape-time 0
set -s exit-empty off
set -s focus-events on
`

// Tmux is a private tmux server.
type Tmux struct {
	Socket string

	scene   *Scene
	program string
}

// Tmux returns the server that a plain `tmux` in the scene would reach, and
// starts it if need be. It has no session until [Tmux.Session].
func (s *Scene) Tmux() *Tmux {
	s.tb.Helper()
	if s.tmux == nil {
		s.tmux = s.NewTmux("default")
	}
	return s.tmux
}

// NewTmux starts a server with this socket name. Without tmux the test is skipped.
func (s *Scene) NewTmux(name string) *Tmux {
	s.tb.Helper()
	t := &Tmux{scene: s, program: Tool(s.tb, "tmux"), Socket: filepath.Join(s.Dir, fmt.Sprint("tmux-", os.Getuid()), name)}
	config := filepath.Join(s.Home, ".tmux.conf")
	s.WriteFile(config, tmuxConfig)
	s.Must(t.program, "-u", "-f", config, "-L", name, "start-server")
	server := s.Process(t.number("", "#{pid}"))
	s.tb.Cleanup(func() {
		if server.Alive() {
			server.Kill()
		}
	})
	return t
}

func (t *Tmux) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, t.program, append([]string{"-u", "-S", t.Socket}, args...)...)
	cmd.Dir, cmd.Env = t.scene.Home, t.scene.Env()
	return cmd
}

// Do runs a tmux command, and returns its output without the last line break.
func (t *Tmux) Do(args ...string) string {
	t.scene.tb.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	out, err := t.command(ctx, args...).CombinedOutput()
	if err != nil {
		t.scene.tb.Fatalf("tmux %q: %v: %s", args, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (t *Tmux) number(target, format string) int {
	t.scene.tb.Helper()
	n, err := strconv.Atoi(t.Do("display-message", "-p", "-t", target, format))
	t.scene.check(err)
	return n
}

// Session opens a tmux session of this size. Its pane runs argv, or else a
// shell, in a project's folder.
func (t *Tmux) Session(name string, width, height int, project string, argv ...string) *Pane {
	t.scene.tb.Helper()
	return t.open(project, argv, "new-session", "-s", name, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
}

// Window opens a window, as [Tmux.Session] opens a session, in the session "work".
func (t *Tmux) Window(project string, argv ...string) *Pane {
	t.scene.tb.Helper()
	if !slices.Contains(strings.Fields(t.Do("list-sessions", "-F", "#{session_name}")), "work") {
		return t.Session("work", 200, 50, project, argv...)
	}
	return t.open(project, argv, "new-window", "-t", "work:")
}

func (t *Tmux) open(project string, argv []string, command ...string) *Pane {
	t.scene.tb.Helper()
	command = append(command, "-d", "-P", "-F", "#{pane_id}", "-c", t.scene.Project(project))
	if len(argv) > 0 {
		command = append(command, "exec "+shellquote.Line(argv...))
	}
	return &Pane{ID: model.PaneID(t.Do(command...)), Tmux: t, project: project}
}

// Client is a real tmux client on a terminal of its own. Only typing through
// one counts as a person's input: send-keys does not.
type Client struct {
	tmux     *Tmux
	name     string
	terminal *os.File
}

// Attach attaches a client of the size of the pane's window, looking at that pane.
func (p *Pane) Attach() *Client {
	t, s := p.Tmux, p.Tmux.scene
	s.tb.Helper()
	size := &pty.Winsize{Cols: uint16(t.number(string(p.ID), "#{window_width}")), Rows: uint16(t.number(string(p.ID), "#{window_height}"))}
	cmd := t.command(s.tb.Context(), "attach-session", "-t", string(p.ID))
	terminal, err := pty.StartWithSize(cmd, size)
	s.check(err)
	go io.Copy(io.Discard, terminal) //nolint:errcheck // it ends with the client
	s.tb.Cleanup(func() {
		_ = cmd.Wait() // the end of the test's context kills it
		terminal.Close()
	})
	c := &Client{tmux: t, terminal: terminal}
	s.Eventually(func() error {
		c.name = t.Do("list-clients", "-F", "#{?#{==:#{client_pid},"+strconv.Itoa(cmd.Process.Pid)+"},#{client_name},}")
		c.name = strings.TrimSpace(c.name)
		return Unless(c.name != "", "the client has not attached")
	})
	return c
}

// Type sends these bytes as the keyboard would: "\r" is Enter, and "\x02" tmux's prefix.
func (c *Client) Type(keys string) *Client {
	c.tmux.scene.tb.Helper()
	_, err := c.terminal.WriteString(keys)
	c.tmux.scene.check(err)
	return c
}

// Show turns the client to a pane, with no key typed.
func (c *Client) Show(pane *Pane) *Client {
	c.tmux.scene.tb.Helper()
	c.tmux.Do("switch-client", "-c", c.name, "-t", string(pane.ID))
	return c
}

// Pane returns the pane that the client's keys go to.
func (c *Client) Pane() *Pane {
	c.tmux.scene.tb.Helper()
	id := c.tmux.Do("list-clients", "-F", "#{?#{==:#{client_name},"+c.name+"},#{pane_id},}")
	return &Pane{ID: model.PaneID(strings.TrimSpace(id)), Tmux: c.tmux}
}

// WantPane waits until the client looks at this pane.
func (c *Client) WantPane(pane *Pane) *Client {
	c.tmux.scene.tb.Helper()
	c.tmux.scene.Eventually(func() error {
		have := c.Pane().ID
		return Unless(have == pane.ID, "the client is on pane %s, want %s", have, pane.ID)
	})
	return c
}

// Detach detaches the client.
func (c *Client) Detach() {
	c.tmux.scene.tb.Helper()
	c.tmux.Do("detach-client", "-t", c.name)
}
