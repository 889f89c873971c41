package e2e_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

// hosted has the daemon run even a foreground session, as some versions did.
const hosted = steer.EnvHosted + "=1 "

// daemonPane starts the daemon in a pane, whose environment every worker then
// inherits, and an ordinary session there.
func daemonPane(s *scene.Scene) (*scene.Pane, *scene.Claude) {
	pane := s.Tmux().Window("first")
	claude := pane.Claude("claude daemon && claude")
	claude.WantPane(pane, model.SourceTerminal)
	return pane, claude
}

func backgroundSession(s *scene.Scene, project string, args ...string) *scene.Claude {
	s.Launch(scene.Spec{Argv: append([]string{"claude", "--bg"}, args...), Dir: s.Project(project)}).Wait()
	return s.AwaitClaude(project)
}

func agentsView(s *scene.Scene) *scene.Pane {
	return s.Tmux().Window("view").Enter("claude agents").WantText("Pick an agent")
}

func wantDetached(claude *scene.Claude) {
	claude.WantRow("no pane", func(row model.Session) bool { return row.Pane == nil && row.Detached })
}

// wantStillDetached has the bridge finish with all that it has heard, first.
func wantStillDetached(t *testing.T, s *scene.Scene, claude *scene.Claude) {
	t.Helper()
	if row, err := s.Client().Locate(t.Context(), claude.Key()); err != nil || row.Pane != nil {
		t.Fatalf("want no pane, have %+v, error %v", row.Pane, err)
	}
}

func TestEachSessionOfADaemonShowsOnItsTruePane(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	first, own := daemonPane(s)
	own.Prompt("my own work").WantState(model.StateWorking)
	firstRowHolds := func() {
		t.Helper()
		row, err := s.Client().Locate(t.Context(), own.Key())
		if err != nil || row.Pane == nil || row.Pane.ID != first.ID || row.Pane.Source != model.SourceTerminal || row.State != model.StateWorking {
			t.Fatalf("the first pane's row has changed: %+v on %+v, error %v", row, row.Pane, err)
		}
	}

	second := first.Split("second")
	pinned := second.Claude(hosted + "agenttui run -- claude")
	pinned.Prompt("pinned work").Stop("done").WantPane(second, model.SourcePin)
	firstRowHolds()

	fork := backgroundSession(s, "fork", "--resume", string(pinned.ID()), "--fork-session")
	fork.Prompt("forked work").WantPane(second, model.SourceLineage)
	firstRowHolds()

	picked := backgroundSession(s, "picked")
	wantDetached(picked)
	third := agentsView(s)
	client := third.Attach().Type(picked.Short() + "\r")
	third.WantScreen("the picked session", func(screen string) bool { return strings.Count(screen, picked.Short()) > 1 })
	client.Type("picked work\r")
	picked.WantPrompts("picked work").WantPane(third, model.SourceInput)
	firstRowHolds()

	s.Must("agenttui", "bridge", "stop")
	s.StartBridge()
	pinned.WantPane(second, model.SourcePin)
	fork.WantPane(second, model.SourceLineage)
	picked.WantPane(third, model.SourceInput)
	own.WantPane(first, model.SourceTerminal)
	s.WantOnly(own.ID(), pinned.ID(), fork.ID(), picked.ID())
}

func TestTypingElsewhereStealsNoSession(t *testing.T) {
	t.Parallel()
	typeIn := func(pane *scene.Pane) {
		pane.Attach().Type("typed")
		pane.WantText("typed")
	}
	for name, steps := range map[string]func(s *scene.Scene, own *scene.Pane) *scene.Claude{
		"a mid-turn event": func(s *scene.Scene, _ *scene.Pane) *scene.Claude {
			worker := backgroundSession(s, "worker").Prompt("go")
			wantDetached(worker)
			s.Ls()
			typeIn(agentsView(s))
			worker.Runs("make").Finish("ok")
			return worker.Stop("done")
		},
		"input older than 5 s": func(s *scene.Scene, _ *scene.Pane) *scene.Claude {
			worker := backgroundSession(s, "worker")
			typeIn(agentsView(s))
			time.Sleep(5100 * time.Millisecond) // the rule is a matter of time alone
			return worker.Prompt("go")
		},
		"input by send-keys": func(s *scene.Scene, _ *scene.Pane) *scene.Claude {
			worker := backgroundSession(s, "worker")
			agentsView(s).Type("typed").WantText("typed")
			return worker.Prompt("go")
		},
		"a shell pane": func(s *scene.Scene, _ *scene.Pane) *scene.Claude {
			worker := backgroundSession(s, "worker")
			typeIn(s.Tmux().Window("shell"))
			return worker.Prompt("go")
		},
		"the pane of a known session": func(s *scene.Scene, own *scene.Pane) *scene.Claude {
			worker := backgroundSession(s, "worker")
			typeIn(own)
			return worker.Prompt("go")
		},
		"a headless run": func(s *scene.Scene, _ *scene.Pane) *scene.Claude {
			headless := s.Claude("headless", "-p")
			typeIn(agentsView(s))
			return headless.Prompt("go")
		},
		"an editor's session": func(s *scene.Scene, _ *scene.Pane) *scene.Claude {
			editor := s.Claude("editor")
			typeIn(agentsView(s))
			return editor.Prompt("go")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			pane, own := daemonPane(s)
			wantStillDetached(t, s, steps(s, pane))
			own.WantPane(pane, model.SourceTerminal)
		})
	}
}

func TestAPinnedLineTiesItsSessionToThePane(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	_, own := daemonPane(s)
	pane := s.Tmux().Window("pinned").Enter(`line=$(agenttui pin '` + hosted + `claude') && echo "got $line"`).WantText("claude --session-id")
	s.WantOnly(own.ID())

	pinned := pane.Claude(`eval "$line"`)
	pinned.WantPane(pane, model.SourcePin)
	pane.Do("kill-pane")
	wantDetached(pinned)
	pinned.Prompt("go on").Asks("make").Approve().WantPhase(steer.Ran)
}

func TestASessionMovedToAWorkerIsFoundWhereItIsAttached(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"claude", "agenttui run -- claude"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			a, c := s.Tmux().Window("billing"), s.Tmux().Window("c")
			before := a.Claude(line).Prompt("go").Stop("done")
			before.WantPane(a, model.SourceTerminal)
			id := before.ID()
			before.Kill()
			worker := backgroundSession(s, "billing", "--resume", string(id))
			c.Enter("claude attach "+worker.Short()).WantScreen("the session", func(screen string) bool { return strings.Count(screen, worker.Short()) > 1 })

			call := worker.Prompt("go on").Asks("make")
			s.WantOnly(id)
			client := a.Attach()
			a.Type("agenttui next\n") // the killed agent left the terminal raw
			client.WantPane(c)
			worker.WantPane(c, model.SourceAttach)
			call.Approve().WantPhase(steer.Ran)
		})
	}
}

func TestPreviewAndJumpFollowAPaneThatMoves(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane, twin := s.Tmux().Window("billing"), s.NewTmux("second").Window("twin")
	if pane.ID != twin.ID {
		t.Fatalf("the two servers' panes are %s and %s", pane.ID, twin.ID)
	}
	claude, other := pane.Claude("claude"), twin.Claude("claude")
	other.WantPane(twin, model.SourceTerminal)
	pane.Type("only in billing").WantText("only in billing")
	claude.Prompt("go").Asks("make")
	desk := s.Tmux().Session("desk", 100, 30, "desk")
	client := desk.Attach()

	beside := pane.Split("beside")
	for _, move := range [][]string{
		{"swap-pane", "-s", string(pane.ID), "-t", string(beside.ID)},
		{"break-pane", "-d", "-s", string(pane.ID), "-t", "work:7"},
		{"rename-session", "-t", "work", "día de trabajo"},
		{"join-pane", "-d", "-s", string(pane.ID), "-t", string(desk.ID)},
	} {
		s.Tmux().Do(move...)
		address := pane.Do("display-message", "-p", "#{session_name}:#{window_index}.#{pane_index}")
		preview, err := s.Client().Preview(t.Context(), claude.Key())
		if err != nil || preview.Pane.Address != address || !strings.Contains(strings.Join(preview.Lines, ""), "only in billing") {
			t.Fatalf("after %q: preview %+v, error %v; want billing at %s", move, preview, err, address)
		}
		claude.WantRow("its new address", func(row model.Session) bool { return row.Pane != nil && row.Pane.Address == address })
		client.Show(desk)
		desk.Enter("agenttui next")
		client.WantPane(pane)
	}
	if preview, err := s.Client().Preview(t.Context(), other.Key()); err != nil || strings.Contains(strings.Join(preview.Lines, ""), "billing") {
		t.Errorf("the twin's preview is %+v, error %v", preview, err)
	}
}

func TestAHungTmuxBuildsNoBacklog(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := scene.Ready(t)
	calls := s.CountTmuxCalls()
	pane, healthy := s.Tmux().Window("billing"), s.NewTmux("healthy").Window("api")
	claude := pane.Claude("claude")
	claude.WantPane(pane, model.SourceTerminal)
	server := s.Tmux().Process()
	server.Signal(syscall.SIGSTOP)
	defer server.Signal(syscall.SIGCONT)

	before, began := calls(), time.Now()
	for range 10 {
		claude.Prompt("go").Asks("make").Approve().WantPhase(steer.Ran)
		claude.Stop("done")
		s.Ls()
	}
	if _, err := s.Client().Preview(t.Context(), claude.Key()); err == nil || !strings.Contains(err.Error(), "tmux does not answer") {
		t.Errorf("a preview: got %v", err)
	}
	// A call is given up after 4 s, and only then does another start.
	if made, most := calls()-before, int(time.Since(began)/(4*time.Second))+1; made > most {
		t.Errorf("%d calls to a hung tmux, want %d at most", made, most)
	}
	claude.WantPane(pane, model.SourceTerminal)
	healthy.Claude("claude").WantPane(healthy, model.SourceTerminal)

	server.Signal(syscall.SIGCONT)
	pane.Do("rename-session", "awake")
	s.Eventually(func() error {
		row, err := s.Client().Locate(t.Context(), claude.Key())
		return scene.Unless(err == nil && row.Pane.Address == "awake:0.0", "at %+v, error %v", row.Pane, err)
	})
}
