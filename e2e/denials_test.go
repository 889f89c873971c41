package e2e_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// TestNobodyIsDeniedByACrash kills one party with a request open, or none and lets it expire.
func TestNobodyIsDeniedByACrash(t *testing.T) {
	t.Parallel()
	for victim, want := range map[string]model.Ending{
		"nobody":    {Outcome: model.Expired, Actor: model.ActorBridge},
		"dashboard": {Outcome: model.Expired, Actor: model.ActorBridge},
		"bridge":    {Outcome: model.TransportLost, Actor: model.ActorBridge},
		"hook":      {Outcome: model.TransportLost, Actor: model.ActorBridge},
		"agent":     {Outcome: model.Orphaned, Actor: model.ActorReaper},
	} {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			timeout := "1h"
			if want.Outcome == model.Expired {
				timeout = "4s"
			}
			s := scene.Ready(t, `orphan_after = "200ms"`, fmt.Sprintf("request_timeout = %q", timeout))
			var dashboard *scene.Pane
			if victim == "dashboard" {
				dashboard = s.Dashboard(120, 30)
			}
			claude := s.Claude("billing").Prompt("ship it")
			call := claude.Asks("make")
			transcript := claude.Status().Transcript

			switch victim {
			case "dashboard":
				dashboard.WantText("Bash: make").Process().Kill()
			case "bridge":
				s.Bridge().Kill()
				call.WantSilentHook()
				s.StartBridge()
			case "hook":
				call.SignalHook(syscall.SIGKILL)
			case "agent":
				claude.Kill()
			}
			call.WantOutcome(want.Outcome, want.Actor)
			if want.Outcome == model.Expired {
				call.WantSilentHook()
			}
			if victim != "agent" {
				call.WantPhase(steer.Prompting)
			}
			if records := s.Log(); len(records) != 1 || strings.Contains(s.ReadFile(transcript), "tool_result") {
				t.Errorf("the log has %+v, and the transcript:\n%s", records, s.ReadFile(transcript))
			}
		})
	}
	t.Run("host", func(t *testing.T) {
		t.Parallel()
		s := scene.Ready(t)
		editor := s.Guarded("billing").Prompt("make")
		call := s.WantAsked("make")
		editor.Kill()
		call.WantOutcome(model.TransportLost, model.ActorBridge)
		editor.WantResults(toolResults{"make": transportShut})
	})
}

func TestOnlyAKeyPressDeniesInTheUsersName(t *testing.T) {
	t.Parallel()
	const message = "Denied by the user in agenttui."
	s, _ := bridged(t)
	dashboard := s.Dashboard(120, 30)
	deny := func(command string) {
		call := s.WantAsked(command)
		dashboard.WantText("Bash: " + command).Decide("d")
		if record := call.WantDelivered().WantOutcome(model.Denied, model.ActorUser); record.Via != model.ViaDashboard {
			t.Errorf("want a denial from the dashboard, have %+v", record)
		}
	}
	editor := s.Guarded("billing").Prompt("make clean")
	deny("make clean")
	editor.WantResults(toolResults{"make clean": message})
	editor.CloseInput()
	s.WantOnly()

	reply := s.Headless("search").Ask(t.Context(), "make index")
	deny("make index")
	wantMCPReply(t, reply, scene.Reply{Text: `{"behavior":"deny","message":"` + message + `"}`})
}

func TestTheReaperDeniesForGuardAndMCPInItsOwnName(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t, `orphan_after = "200ms"`, `orphan_action = "deny"`)
	editor, headless := s.Guarded("billing").Prompt("make"), s.Headless("search")
	headless.Ask(t.Context(), "make index")
	calls := []*scene.Call{s.WantAsked("make"), s.WantAsked("make index")}
	editor.CLI.Kill()
	headless.Kill()
	for _, call := range calls {
		if record := call.WantOutcome(model.Denied, model.ActorReaper); record.Delivered {
			t.Errorf("a dead agent cannot have been told: %+v", record)
		}
	}
}
