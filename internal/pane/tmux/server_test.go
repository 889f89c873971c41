package tmux_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/pane/tmux"
)

func TestTheSocketTellsWhetherAClientIsAttached(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	pane, server := s.Tmux().Window("a"), tmux.Server(s.Tmux().Socket)
	if server.Attached() {
		t.Fatal("attached, with no client")
	}
	client := pane.Attach()
	s.Eventually(func() error { return scene.Unless(server.Attached(), "not attached, with a client") })
	client.Detach()
	s.Eventually(func() error { return scene.Unless(!server.Attached(), "attached, after the client left") })
}

func TestAServerThatHasGone(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Tmux().Window("a")
	s.Tmux().Process().Kill()
	for _, socket := range []string{s.Tmux().Socket, filepath.Join(s.Dir, "missing"), s.Home} {
		if _, err := tmux.Server(socket).Layout(t.Context()); !errors.Is(err, tmux.ErrNoServer) {
			t.Errorf("%s: got %v, want ErrNoServer", socket, err)
		}
	}
}

func TestNewWindowKeepsTextAsText(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Tmux().Window("a")
	dir := s.Project("##[x] #{pid} $(a);")
	args := []string{";", "end;", `slash\;`, "#{pid}", "#(false)", "-t", "{", "$HOME 'a' \"b\"", "~", ""}
	report := filepath.Join(s.Dir, "report")
	script := s.Script("report", `printf '%s\n' "$PWD" "$@" >`+report+`; exec cat`)

	if _, err := tmux.Server(s.Tmux().Socket).Open(t.Context(), tmux.Window{Name: "-n #{pid};", Dir: dir, Argv: append([]string{script}, args...)}); err != nil {
		t.Fatal(err)
	}
	want := dir + "\n" + strings.Join(args, "\n") + "\n"
	s.Eventually(func() error {
		return scene.Unless(s.ReadFile(report) == want, "got %q, want %q", s.ReadFile(report), want)
	})
	if name := s.Tmux().Do("display-message", "-p", "-t", "work:1", "#{window_name}"); name != "-n {pid};" {
		t.Errorf("the window is named %q", name)
	}
}

// tmux 3.7 rejects a name that is empty, has ":" or ".", or is not printable UTF-8.
func TestNewWindowGivesANameThatEveryTmuxTakes(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Tmux().Window("a")
	for name, want := range map[string]string{"a.b": "a_b", "host:8080": "host_8080", "..": "__", "#": "_", "": "_", "día\x01": "día<U+0001>", "\xff": "<0xFF>"} {
		if _, err := tmux.Server(s.Tmux().Socket).Open(t.Context(), tmux.Window{Name: name, Argv: []string{"/bin/cat"}}); err != nil {
			t.Fatalf("%q: %v", name, err)
		}
		if have := s.Tmux().Do("display-message", "-p", "-t", "work:", "#{window_name}"); have != want {
			t.Errorf("%q: the window is named %q, want %q", name, have, want)
		}
	}
}

func TestPasteReachesOnePaneOrNone(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	pane, server := s.Tmux().Window("a", "cat"), tmux.Server(s.Tmux().Socket)
	beside := pane.Split("b").WantText("$")
	beside.Type("echo ran-$((1+1))").WantText("echo ran")
	pane.Do("set-option", "-w", "synchronize-panes", "on")

	if err := errors.Join(server.Paste(t.Context(), pane.ID, "#{pid}; héllo"), server.Enter(t.Context(), pane.ID)); err != nil {
		t.Fatal(err)
	}
	pane.WantText("#{pid}; héllo\n#{pid}; héllo")
	beside.Type(" late").WantText("echo ran-$((1+1)) late")

	pane.Do("copy-mode")
	for _, err := range []error{server.Paste(t.Context(), pane.ID, "x"), server.Paste(t.Context(), "%99", "x")} {
		if !errors.Is(err, tmux.ErrNoInput) {
			t.Errorf("got %v, want ErrDeaf", err)
		}
	}
	if err := server.Paste(t.Context(), "%0' ; kill-server '", "x"); err == nil {
		t.Error("a target that is no pane id was accepted")
	}
	if buffers := s.Tmux().Do("list-buffers"); buffers != "" {
		t.Errorf("buffers are left: %s", buffers)
	}
}
