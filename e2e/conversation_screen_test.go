package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestARequestOnAnotherMachineIsReadInItsConversation(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	far := s.Remote("lab")
	far.StartBridge()
	claude := far.Claude("billing").Prompt("Round half to even")
	claude.Failed("go test ./invoice", "off by one cent")
	for i := range 6 { // enough to leave that call on an older page
		claude.Says(strings.Repeat(fmt.Sprintf("Thought %d goes on. ", i), 3000))
	}
	claude.Writes("total.go", "round early\n")
	claude.Delegates("Find the callers", "Who rounds?").Ran("grep -r Round", "tax.go").Returns("Only tax.go")
	edit := claude.AsksFor("Edit", fmt.Sprintf(`{"file_path": %q, "old_string": "early", "new_string": "late"}`, claude.Status().Cwd+"/total.go"))

	dashboard := s.Dashboard(100, 30, "--remote", "lab").WantText("Needs attention (1)", "round late").Decide("c")
	dashboard.WantText("lab:billing · Conversation", "✓ Write total.go  +1 −0", "→ subagent", "Waiting for you: Edit: total.go", "round late").WantNoText("● Edit")
	dashboard.Press("k").WantText("o subagent").Press("o").WantText("› Find the callers", "grep -r Round")
	dashboard.Press("Escape").WantText("Waiting for you")

	dashboard.Press("/").WantText("enter find").Type("one cent").WantText("Search one cent").Press("Enter")
	dashboard.WantText("› Round half to even", "✗ Bash  go test ./invoice", "off by one cent")
	dashboard.Press("Escape").WantText("esc back").Press("Escape").WantText("Needs attention (1)").Decide("a")
	edit.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)

	dashboard.Decide("3").WantText("approved by you").Decide("c").WantText("Conversation", "▌✓ Edit  total.go")
	dashboard.Press("G")
	claude.Stop("Totals now round once")
	dashboard.WantText("Totals now round once", "Done")
}
