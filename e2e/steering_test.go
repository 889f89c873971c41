package e2e_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestAnInterruptEndsOnlyATurnThatAsksNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	claude := pane.Claude("claude").Prompt("round once")
	claude.WantPane(pane, model.SourceTerminal)
	interrupt := []string{"agenttui", "interrupt", claude.Short()}

	call := claude.Asks("make").WantHeld()
	s.MustFail("deny --stop", interrupt...)
	call.Approve().WantPhase(steer.Ran)
	for _, line := range []string{"interrupt %s", "end %s", "rename %s mine"} {
		if out := claude.Shell(fmt.Sprintf("agenttui "+line, claude.Short())); out.Code != 1 || !strings.Contains(out.Stderr, "under an agent") {
			t.Errorf("below the agent, %q gave %+v", line, out)
		}
	}

	claude.List(`{"status":"waiting","waitingFor":"dialog open"}`) // which fires no hook, and which Esc would close
	s.MustFail("wait", interrupt...)
	claude.List(`{}`)

	running := claude.Runs("sleep 600")
	wantOnlyRow(t, s, model.StateWorking, "Bash: sleep 600")
	s.Must(interrupt...)
	s.MustFail("", interrupt...) // a second Esc would open rewind
	running.WantPhase(steer.Interrupted)
	claude.WantState(model.StateIdle)
	wantLog(t, s, "Bash: make approved script", "Bash: sleep 600 interrupted script")

	claude.Prompt("go on").WantState(model.StateWorking)
	if out := s.Run("agenttui", "quarantine", claude.Short()); out.Code != 0 || !strings.Contains(out.Stderr, "runs on; to interrupt it, run: agenttui interrupt "+string(claude.ID())) {
		t.Errorf("quarantine gave %+v", out)
	}
	s.Must(interrupt...)
	pane.WantScreen("two interrupts", func(screen string) bool { return strings.Count(screen, "Interrupted") == 2 })
}

func TestATurnThatAMessageContinuedIsInterruptedButNotSubagents(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	claude := pane.Claude("claude").Prompt("round once")
	claude.WantPane(pane, model.SourceTerminal)
	subagent := claude.BackgroundSubagent("Explore")
	claude.Stop("Waiting for the subagent.")
	wantOnlyRow(t, s, model.StateWorking, "Subagents at work")
	s.MustFail("only its subagents work on", "agenttui", "interrupt", claude.Short())

	subagent.End()
	running := claude.Runs("sleep 600")
	wantOnlyRow(t, s, model.StateWorking, "Bash: sleep 600")
	s.Must("agenttui", "interrupt", claude.Short())
	running.WantPhase(steer.Interrupted)
	claude.WantState(model.StateIdle)

	claude.Prompt("go on").Message("use the new rates")
	claude.Stop("Done.").WantMessages()
	claude.WantState(model.StateWorking)
	s.Must("agenttui", "interrupt", claude.Short())
	claude.WantState(model.StateIdle)
}

func TestAnAgentThatDoesNotReportAnInterruptGetsNoSecond(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	copilot := startHookedBy(t, s, "copilot", ".copilot/hooks/agenttui.json", "copilot", "direct")
	copilot.fire("userPromptSubmitted", `"prompt":"ship it"`)
	copilot.wantOwnPane()
	s.Must("agenttui", "interrupt", "s-1")
	copilot.pane.WantText("^[^[")
	wantLog(t, s, "ship it interrupted scriptthe agent did not say that its turn had stopped")
	s.MustFail("interrupted already", "agenttui", "interrupt", "s-1")

	copilot.fire("userPromptSubmitted", `"prompt":"go on"`)
	s.Must("agenttui", "interrupt", "s-1")
	copilot.pane.WantText("^[^[^[^[").WantNoText("^[^[^[^[^[")
}

func TestAnEndedSessionIsNoOrphan(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	asking, stopped, guarded := s.Claude("billing").Prompt("ship it"), s.Claude("web").Prompt("restyle"), s.Guarded("docs")
	call := asking.Asks("make deploy").WantHeld()
	guarded.Prompt("make docs").Dialog("make docs")
	inEditor := s.WantAsked("make docs")
	stopped.WantState(model.StateWorking)
	stopped.Signal(syscall.SIGSTOP)

	for _, row := range s.Ls().Sessions {
		process := s.Process(row.PID)
		if s.Must("agenttui", "end", string(row.ID)); process.Alive() {
			t.Errorf("the process of %s lives", row.Title)
		}
	}
	if rows := s.Ls().Sessions; len(rows) > 0 {
		t.Errorf("the rows are %+v", rows)
	}
	for _, call := range []*scene.Call{call, inEditor} {
		if record := call.WantOutcome(model.Withdrawn, model.ActorScript); record.Reason != "its session was ended" || record.Via != model.ViaCommand {
			t.Errorf("the request ended as %+v", record)
		}
	}
	watcher.WantNever("dead or failed", func(row model.Session) bool {
		return !row.Alive || row.State == model.StateOrphan || row.State == model.StateFailed
	})
	timeline, err := s.Client().Timeline(t.Context(), 0)
	if err != nil || len(timeline.Entries) != 3 || slices.ContainsFunc(timeline.Entries, func(e model.TimelineEntry) bool { return e.Kind != model.TimelineEnded }) {
		t.Errorf("the timeline is %+v, %v", timeline.Entries, err)
	}
}

func TestAProcessThatHostsOtherSessionsIsNotEnded(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	server := startHookedBy(t, s, "codex", filepath.Join(".codex", "hooks.json"), "codex", "app-server")
	server.fire("UserPromptSubmit", `"prompt":"one"`)
	watcher := s.Watch()
	wantWatched := func(what string, canEnd bool) {
		t.Helper()
		s.Eventually(func() error {
			var last model.Session
			for _, update := range watcher.Updates() {
				if at := slices.IndexFunc(update.Sessions, func(row model.Session) bool { return row.ID == "s-1" }); at >= 0 {
					last = update.Sessions[at]
				}
			}
			return scene.Unless(last.ID != "" && (last.Cannot.End == "") == canEnd, "%s, the watcher has %+v", what, last)
		})
	}
	server.wantOwnPane()
	server.session = "s-2"
	server.fire("UserPromptSubmit", `"prompt":"two"`)
	wantWatched("with two sessions", false)
	s.MustFail("hosts other sessions too", "agenttui", "end", "s-1")

	server.fire("SessionEnd", `"reason":"other"`)
	wantWatched("with one left", true)
	s.Must("agenttui", "end", "s-1")
	s.WantOnly()
}

func TestASessionIsNamedQuarantinedInterruptedAndEndedByKeys(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	claude := pane.Claude("claude").Prompt("round once")
	claude.WantPane(pane, model.SourceTerminal)
	dashboard := s.Dashboard(120, 30).WantText("Working (1)")
	dashboard.Press("t").WantText("Rename billing").Paste("rounding").WantText("rounding").Decide("Enter").WantText("Renamed to rounding")
	other := s.Claude("web").Prompt("restyle")
	dashboard.WantText("Working (2)")

	dashboard.Decide("x").WantText("rounding: quarantined, but its agent runs on. Press I to interrupt it")
	dashboard.Decide("I").WantText("Interrupt 1 session", "rounding").Decide("Enter")
	pane.WantText("Interrupted")
	dashboard.WantText("Interrupted 1 session").Decide("E").WantText("End 1 session", "restyle").Decide("E")
	other.WantGone()
	dashboard.WantText("Ended 1 session").Decide("3").WantText("ended by you", "interrupted by you")
	for _, record := range s.Log() {
		if record.Actor != model.ActorUser || record.Via != model.ViaDashboard {
			t.Errorf("the record is %+v", record)
		}
	}

	id := claude.ID()
	s.Must("agenttui", "restore", string(id))
	claude.Exit()
	s.WantOnly()
	s.Claude("billing", "--resume", string(id)).WantRow("its name", func(row model.Session) bool { return row.Title == "rounding" && row.Project == "billing" })
	s.MustFail("visible characters", "agenttui", "rename", string(id), "\x1b[2J")
}
