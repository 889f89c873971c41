package pane_test

import (
	"errors"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

// recordKeys returns a command that writes what is typed to a file.
func (f *fixture) recordKeys(name string) (argv []string, path string) {
	path = filepath.Join(f.Dir, name)
	return []string{"sh", "-c", `stty raw -echo; echo ready; exec cat >"$0"`, path}, path
}

func (f *fixture) wantKeys(path, keys string) {
	f.t.Helper()
	f.Eventually(func() error {
		return scene.Unless(f.ReadFile(path) == keys, "the keys are %q, want %q", f.ReadFile(path), keys)
	})
}

func TestKeysReachOnePaneAndOnlyWhileTheCheckHolds(t *testing.T) {
	f := newFixture(t)
	argv, own := f.recordKeys("own")
	p := f.Tmux().Window("billing", argv...).WantText("ready")
	argv, others := f.recordKeys("others")
	neighbour := p.Split("web", argv...).WantText("ready")
	p.Do("set-option", "-w", "synchronize-panes", "on")
	session := pane.Session{Key: key("s"), Process: f.process(p.Process())}
	f.Observe(session, false)
	f.want(session, p, model.SourceTerminal)

	stopped := errors.New("it has stopped")
	press := func(allowed, want int, wantErr error) {
		t.Helper()
		pressed, err := f.Press(t.Context(), session.Key, []agent.Key{agent.Escape, agent.Escape}, func() error {
			if allowed--; allowed < 0 {
				return stopped
			}
			return nil
		})
		if pressed != want || !errors.Is(err, wantErr) {
			t.Fatalf("pressed %d with %v, want %d with %v", pressed, err, want, wantErr)
		}
	}
	press(2, 2, nil)
	press(1, 1, stopped)
	press(0, 0, stopped)
	p.Do("copy-mode")
	press(2, 0, tmux.ErrNoInput)
	p.Do("send-keys", "-X", "cancel")

	neighbour.Press(".")
	f.wantKeys(own, "\x1b\x1b\x1b.")
	f.wantKeys(others, ".")
}

func TestNoKeyGoesToAShellOrAnUnverifiedPane(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("billing")
	claude, suspended := f.inPane(p)
	claude.Signal(syscall.SIGSTOP)
	p.WantText("Stopped")
	claimed := pane.Session{Key: key("claimed"), Process: f.process(f.Start("sleep", "600")), Claim: claim(p)}
	f.Observe(claimed, false)
	f.want(claimed, p, model.SourcePosted)
	for _, session := range []pane.Session{suspended, claimed} {
		if pressed, err := f.Press(t.Context(), session.Key, []agent.Key{agent.Escape}, func() error { return nil }); pressed != 0 || err == nil {
			t.Errorf("%s: pressed %d, with %v", session.Key.ID, pressed, err)
		}
	}
}
