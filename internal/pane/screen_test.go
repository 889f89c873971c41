package pane_test

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

func checkInputLine() error { return nil }

func TestPasteRefusesWhatTheAgentWouldNotGet(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	claude, session := f.inPane(p)
	refused := func(text, why string) {
		t.Helper()
		f.Eventually(func() error {
			err := f.Paste(t.Context(), session.Key, text, checkInputLine)
			if err == nil {
				t.Fatalf("%q was typed; want a refusal, as %s", text, why)
			}
			return scene.Unless(strings.Contains(err.Error(), why), "got %v, want %q", err, why)
		})
	}
	refused("out\x1b[201~\rside", "U+001B")
	refused("out\u009b201~", "U+009B")
	refused("out\x9b201~", "UTF-8")
	refused(" \n", "empty")

	p.Do("copy-mode")
	refused("scrolling", "copy mode")
	p.Press("q")

	busy := errors.New("busy")
	if err := f.Paste(t.Context(), session.Key, "busy", func() error { return busy }); !errors.Is(err, busy) {
		t.Errorf("got %v, want atPrompt's error", err)
	}
	if err := f.Paste(t.Context(), session.Key, "one\r\n\ttwo; #{pid}", checkInputLine); err != nil {
		t.Fatal(err)
	}
	claude.WantPrompts("one\n\ttwo; #{pid}")

	claude.Signal(syscall.SIGSTOP)
	f.Eventually(func() error {
		info, err := proc.Read(claude.PID)
		return errors.Join(err, scene.Unless(info.Stopped, "not stopped"))
	})
	refused("suspended", "suspended")
	claude.Signal(syscall.SIGCONT)
	claude.Kill()
	refused("dead", "exited")
	f.Forget(session.Key)
	refused("forgotten", "exited")
	if preview, err := f.Preview(t.Context(), session.Key); err != nil || !strings.Contains(strings.Join(preview.Lines, ""), "two") {
		t.Errorf("the dead agent's pane: %+v, error %v", preview, err)
	}
}

func TestPasteRefusesAnAgentInTheBackground(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	claude := p.Claude("claude </dev/null &")
	session := pane.Session{Key: claude.Key(), Process: f.process(claude.Process)}
	f.Observe(session, false)
	f.want(session, p, model.SourceTerminal)
	if err := f.Paste(t.Context(), session.Key, "ls", checkInputLine); err == nil || !strings.Contains(err.Error(), "in front of the agent") {
		t.Errorf("got %v, want a refusal to type into the shell", err)
	}
}

func TestPasteHoldsEnterBackFromADialogThatOpens(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	claude, session := f.inPane(p)
	var checks int
	err := f.Paste(t.Context(), session.Key, "draft", func() error {
		checks++
		return scene.Unless(checks == 1, "a dialog is open")
	})
	if err == nil || !strings.Contains(err.Error(), "not submitted: a dialog is open") {
		t.Errorf("got %v", err)
	}
	p.Enter(" by hand")
	claude.WantPrompts("draft by hand")
}

func TestPastePressesEnterOnlyOnceThePaneShowsIt(t *testing.T) {
	const reply = "now run the tests"
	for name, c := range map[string]struct {
		// draws is what the program does on reading the paste.
		draws     string
		submitted bool
	}{
		"a menu that drops it": {`echo "1. Yes, implement this plan"`, false},
		"a box that wraps it":  {`printf '│ now run the t │\r\n│ ests          │\r\n'`, true},
		"a folded paste":       {`echo "[Pasted Content 17 chars]"`, true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Need("stty", "head", "od")
			script := fmt.Sprintf(`stty raw -echo; printf '%s\r\n'; head -c %d >/dev/null; %s; head -c 1 | od -An -c; exec cat >/dev/null`, reply, len(reply), c.draws)
			p := f.Tmux().Window("a", "sh", "-c", script).WantText(reply)
			session := pane.Session{Key: model.SessionKey{Agent: "codex", ID: "s-1"}, Process: f.process(p.Process())}
			f.Observe(session, false)
			f.want(session, p, model.SourceTerminal)
			if err := f.Paste(t.Context(), session.Key, reply, checkInputLine); (err == nil) != c.submitted {
				t.Fatalf("got %v", err)
			}
			p.Press("z").WantText(map[bool]string{true: `\r`, false: "z"}[c.submitted])
		})
	}
}
