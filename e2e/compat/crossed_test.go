package compat

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestHooksAndCommandsWorkWithTheOtherBridge(t *testing.T) {
	bothWays(t, func(t *testing.T, bridge, others string) {
		s := crossed(t, bridge, others)
		watch := s.Start("agenttui", "watch")
		claude := working(s, s.Claude("billing"))
		wantPrinted(s, watch, "ship it")
		wantOutput(t, s, "0 need attention, 1 working", "status")

		build := asks(s, claude, "make build")
		wantOutput(t, s, "make build", "ls")
		build.Approve().WantPhase(steer.Ran).WantDelivered().WantOutcome(model.Approved, model.ActorScript)
		push := asks(s, claude, "git push").Deny("--reason", "not yet").WantPhase(steer.Denied).WantDelivered()
		if decision := push.WantDecision(); !strings.Contains(decision.Message, "not yet") {
			t.Errorf("the agent was not told the reason: %+v", decision)
		}
		wantOutput(t, s, "git push", "log", "--outcome", "denied")
		wantPrinted(s, watch, "approved by script", "denied by script")
		s.MustFail("already", "agenttui", "deny", string(build.Request.ID))

		reach(s, model.StateDone, claude.Stop, "shipped")
		clean := asks(s, working(s, claude), "make clean")
		s.Must("agenttui", "quarantine", claude.Short())
		clean.WantSilentHook()
		claude.WantState(model.StateQuarantined)
		s.Must("agenttui", "restore", claude.Short())
		s.WantSection(model.SectionQuarantine)

		wantSound(t, s, "claude")
		wantBridgeOf(t, s, bridge)
		stopBridge(s)
	})
}

func TestTheDashboardWorksWithTheOtherBridge(t *testing.T) {
	bothWays(t, func(t *testing.T, bridge, others string) {
		s := crossed(t, bridge, others)
		claude := working(s, s.Claude("billing"))
		build := asks(s, claude, "make build")
		dashboard := s.Dashboard(120, 30).WantText("Needs attention (1)", "make build").Decide("a")
		build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)

		push := asks(s, claude, "git push")
		dashboard.WantText("Needs attention (1)", "git push").Decide("d")
		push.WantPhase(steer.Denied).WantOutcome(model.Denied, model.ActorUser)
		dashboard.Press("3").WantText("make build", "git push")
		wantBridgeOf(t, s, bridge)
	})
}

func TestGuardAndMCPWorkWithTheOtherBridge(t *testing.T) {
	bothWays(t, func(t *testing.T, bridge, others string) {
		s := crossed(t, bridge, others)
		editor := s.Guarded("billing").Prompt("make", "git push")
		s.WantAsked("make").Approve().WantDelivered()
		s.WantAsked("git push").Deny().WantDelivered()
		editor.WantResults(map[string]string{"make": "ran", "git push": "Denied by a script through agenttui."})

		reply := s.Headless("docs").Ask(t.Context(), "make docs")
		s.WantAsked("make docs").Approve().WantDelivered()
		if have := <-reply; have != (scene.Reply{Text: `{"behavior":"allow","updatedInput":{"command":"make docs"}}`}) {
			t.Errorf("the tool gave %+v", have)
		}
		wantBridgeOf(t, s, bridge)
	})
}

// These are the steps of an upgrade in docs/install.md.
func TestHeldRequestsOutlastAChangeOfVersion(t *testing.T) {
	bothWays(t, func(t *testing.T, before, after string) {
		s := ready(t, before)
		claude := working(s, s.Claude("billing"))
		build, push := asks(s, claude, "make build"), asks(s, claude, "git push")
		editor := s.Guarded("docs").Prompt("make docs")
		docs := s.WantAsked("make docs")
		s.Dashboard(120, 30).WantText("Needs attention (2)")

		s.UseBinary(after)
		stopBridge(s)
		wantBridgeOf(t, s, after)

		build.WantHeld().Approve().WantPhase(steer.Ran).WantDelivered()
		push.WantHeld().Deny().WantPhase(steer.Denied).WantDelivered()
		docs.Approve().WantDelivered()
		editor.WantResults(map[string]string{"make docs": "ran"})
	})
}

func TestTheFirstReleaseListsNoFeatures(t *testing.T) {
	t.Parallel()
	client := ready(t, scene.ReleaseBinary(t, scene.Releases(t)[0])).Client()
	defer client.Close()
	if info, err := client.Info(t.Context()); err != nil || info.Features != bridgeclient.NewFeatures() {
		t.Errorf("have %+v, %v", info, err)
	}
}
