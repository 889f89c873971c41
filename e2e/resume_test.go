package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// endedSession returns the id of a session that had one turn, and exited.
func endedSession(s *scene.Scene, project, prompt string) model.SessionID {
	claude := s.Claude(project).Prompt(prompt).Stop("Done.")
	id := claude.ID()
	claude.Exit()
	return id
}

func wantResumed(t *testing.T, s *scene.Scene, project string, id model.SessionID) *scene.Claude {
	t.Helper()
	claude := s.AwaitClaude(project)
	if claude.ID() != id {
		t.Fatalf("session %s started in %s, want %s", claude.ID(), project, id)
	}
	return claude
}

func wantPaneCount(t *testing.T, server *scene.Tmux, want int) {
	t.Helper()
	if panes := server.Do("list-panes", "-a", "-F", "#{pane_id}"); len(strings.Fields(panes)) != want {
		t.Fatalf("the panes are %q, want %d", panes, want)
	}
}

func TestSessionsThatARebootEndedAreResumed(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_after = "1h"`)
	before := s.NewTmux("before")
	resting := before.Window("docs").Claude("claude").Prompt("proofread").Stop("Done.")
	asking := before.Window("billing").Claude("claude").Prompt("round once")
	setAside := before.Window("api").Claude("claude").Prompt("retry twice")
	asking.Asks("make")
	ids := map[string]model.SessionID{"docs": resting.ID(), "billing": asking.ID(), "api": setAside.ID()}
	s.Must("agenttui", "rename", string(ids["docs"]), "handbook")
	s.Must("agenttui", "quarantine", string(ids["api"]))

	server, _ := strconv.Atoi(before.Do("display-message", "-p", "#{pid}"))
	for _, process := range []*scene.Process{s.Bridge(), resting.Process, asking.Process, setAside.Process, s.Process(server)} {
		process.Kill()
	}

	dashboard := s.Dashboard(120, 30)
	client := dashboard.Attach()
	s.WantRow("the orphan", func(row model.Session) bool { return row.ID == ids["billing"] && row.State == model.StateOrphan })
	for _, step := range []struct{ project, query, selected string }{{"billing", "round", "billing"}, {"api", "twice", "api"}, {"docs", "handbook", "handbook"}} {
		client.Show(dashboard)
		dashboard.Decide("N").WantText("Resume (3)").Type(step.query).WantText("› " + step.selected).Decide("Enter")
		claude := wantResumed(t, s, step.project, ids[step.project])
		claude.WantPane(claude.Pane(), model.SourceTerminal)
		claude.WantState(model.StateIdle)
		client.WantPane(claude.Pane())
		dashboard.WantNoText("Resume (")
	}
	s.WantOnly(ids["docs"], ids["billing"], ids["api"])

	// Now that it runs, the same keys go to it.
	last := client.Pane()
	client.Show(dashboard)
	dashboard.Decide("N").WantText("Resume (3)").Type("handbook").WantText("› handbook", "running", "go to pane").Decide("Enter")
	client.WantPane(last)
	wantPaneCount(t, s.Tmux(), 4)
}

func TestAReapedSessionIsResumedFromQuarantine(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_after = "100ms"`)
	died := s.Claude("billing").Prompt("round once")
	id := died.WantState(model.StateWorking).ID
	died.Kill()
	s.WantSection(model.SectionQuarantine, "billing")
	endedSession(s, "newer", "go")

	s.Dashboard(80, 24).Press("2").WantText("billing").Decide("N").WantText("newer", "› billing").Decide("Enter")
	claude := wantResumed(t, s, "billing", id)
	claude.WantPane(claude.Pane(), model.SourceTerminal)
	claude.WantState(model.StateIdle)
	s.WantOnly(id)
}

func TestResumeOpensOneWindowForAnAgentThatHasYetToReport(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.WriteFile(rolloutPath(s, codexSession), rolloutLine("session_meta", fmt.Sprintf(`"id":%q,"cwd":%q`, codexSession, s.Project("billing")))+
		rolloutLine("event_msg", `"type":"user_message","message":"round once"`))
	s.Script("codex", `echo "codex $* in $PWD"; read -r line; exit 3`)
	desk := s.Tmux().Window("desk")
	client := desk.Attach()

	desk.Enter(`for i in 1 2 3; do agenttui resume 0000 & done; wait; echo "all"done`).WantText("alldone")
	if screen := desk.Screen(); strings.Count(screen, "Resumed billing") != 1 || strings.Count(screen, "already running") != 2 {
		t.Fatalf("want one to resume it and two to go to it:\n%s", screen)
	}
	wantPaneCount(t, s.Tmux(), 2)
	window := client.Pane().WantText("codex resume " + codexSession + " in " + s.Project("billing"))

	// A window that only shows the agent's failure is no running session.
	window.Press("Enter").WantText("ended with status 3")
	desk.Enter(`agenttui resume 0000; echo "again"done`).WantText("againdone")
	wantPaneCount(t, s.Tmux(), 3)
}

func TestResumeFindsARunningSessionBeforeANewBridgeHas(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	pane, desk := s.Tmux().Window("billing"), s.Tmux().Window("desk")
	claude := pane.Claude("claude").Prompt("round once")
	client := desk.Attach()
	desk.Enter("agenttui resume " + claude.Short()).WantText("billing is already running")
	client.WantPane(pane)
	wantPaneCount(t, s.Tmux(), 2)
}

func TestResumePicksFromAListAndRunsHereOutsideTmux(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	id := endedSession(s, "billing", "round once")
	endedSession(s, "web", "dark theme")

	pane := s.Tmux().Window("desk").Enter("env -u TMUX -u TMUX_PANE agenttui resume").WantText("dark theme", "round once", "A number resumes")
	pane.Enter("nothing like it").WantText("No session matches").Enter("ROUND").Enter("1")
	wantResumed(t, s, "billing", id).WantPane(pane, model.SourceTerminal)
	s.WantOnly(id)
	wantPaneCount(t, s.Tmux(), 1)
}

func TestResumeListsAndRefuses(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	if out := s.Must("agenttui", "resume", "--json"); out != `{"sessions":[]}`+"\n" {
		t.Errorf("with no session it printed %q", out)
	}
	gone := string(endedSession(s, "tree", "clear \x1b[2J it"))
	folder := s.Project("tree")
	if err := os.Remove(folder); err != nil {
		t.Fatal(err)
	}
	live := s.Claude("billing").Prompt("round once")

	var listed struct{ Sessions []model.PastSession }
	err := json.Unmarshal([]byte(s.Must("agenttui", "resume", "--json")), &listed)
	if all := listed.Sessions; err != nil || len(all) != 2 || all[0].ID != live.ID() || !all[0].Live || all[1].Live || all[1].Cwd != folder {
		t.Errorf("it listed %+v, %v", all, err)
	}
	for _, out := range []string{s.Must("agenttui", "resume"), s.Must("agenttui", "__complete", "resume", "")} {
		if !strings.Contains(out, gone) || !strings.Contains(out, "round once") || strings.Contains(out, "\x1b") {
			t.Errorf("it printed %q", out)
		}
	}
	s.MustFail("its folder is gone: "+folder, "agenttui", "resume", gone)
	s.MustFail(fmt.Sprint("already running, as process ", live.PID), "agenttui", "resume", live.Key().Qualified())
	s.MustFail("no past session", "agenttui", "resume", "--", "--help")
	for _, args := range [][]string{{""}, {"a", "b"}, {"--json", gone}} {
		if output := s.Run(append([]string{"agenttui", "resume"}, args...)...); output.Code != 64 {
			t.Errorf("%q gave %+v, want status 64", args, output)
		}
	}
	for line, status := range map[string]int{"agenttui resume": 1, "agenttui resume --json": 1, "agenttui resume " + gone: 1, "agenttui __complete resume ''": 0} {
		if output := live.Shell(line); output.Code != status || strings.Contains(output.Stdout+output.Stderr, "tree") {
			t.Errorf("below an agent, %q gave %+v", line, output)
		}
	}
}

func TestResumeOnAnotherMachine(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	far := s.Remote("far")
	id := endedSession(far.Scene, "billing", "round once")

	pane := s.Tmux().Window("desk").Enter("agenttui resume --remote far | cat").WantText("claude:" + string(id))
	pane.Enter("agenttui resume --remote far").WantText("A number resumes").Enter("1")
	wantResumed(t, far.Scene, "billing", id).WantState(model.StateIdle)
}
