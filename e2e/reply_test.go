package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestAReplyGoesOnlyToAnAgentAtItsOwnPrompt(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	refused := func(claude *scene.Claude, when string) {
		t.Helper()
		if err := s.Client().Reply(t.Context(), claude.Key(), "too soon"); !bridgeclient.HasCode(err, bridgeclient.CodeConflict) {
			t.Errorf("%s: got %v, want a conflict", when, err)
		}
	}
	pane, claude := daemonPane(s)
	claude.Prompt("go").WantState(model.StateWorking)
	refused(claude, "in mid-turn")
	call := claude.Asks("make")
	refused(claude, "with a dialog open")
	call.WantHeld().Approve().WantPhase(steer.Ran)
	claude.Stop("done").WantState(model.StateDone)

	pane.Do("copy-mode")
	refused(claude, "in copy mode")
	pane.Press("q")

	const reply = "now the tests;\n$(and) #{the} 'docs'"
	if err := s.Client().Reply(t.Context(), claude.Key(), reply); err != nil {
		t.Fatal(err)
	}
	claude.WantPrompts("go", reply).WantState(model.StateWorking)

	second := s.Tmux().Window("second")
	pinned := second.Claude(hosted + "agenttui run -- claude").Prompt("go").Stop("done")
	pinned.WantPane(second, model.SourcePin)
	refused(pinned, "in a pane that is not its terminal")
}
