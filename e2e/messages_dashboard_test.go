package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestAWorkingSessionIsRedirectedFromTheDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Script("myedit", `printf '\tthen round once\n' >>"$1"`)
	s.Setenv("EDITOR", "myedit")
	claude := s.Claude("billing").Prompt("fix the totals")
	claude.Message("run the linter")

	dashboard := s.Dashboard(120, 40).WantText("1 queued", "from a script: run the linter")
	dashboard.Decide("r").WantText("Message to billing").Paste("Add first,").WantText("Add first,").Decide("Escape").WantNoText("Add first,")
	dashboard.Decide("r").WantText("Add first,").Press("C-g").WantText("then round once")
	dashboard.Decide("Enter").WantText("Queued the message for billing", "2 queued")

	dashboard.Decide("Q").WantText("Messages to billing").Decide("x").WantNoText("run the linter")
	dashboard.Decide("e").WantText("Edit the message").Paste(", half to even").WantText("half to even").Decide("Enter").WantText("Saved")

	dashboard.Decide("e").WantText("Edit the message").Paste(". And test it").WantText("And test it")
	claude.Stop("Rounded each").WantFeedback("The user sent this message through agenttui:\n\nAdd first,\n\tthen round once, half to even")
	dashboard.WantText("while you edited it").Decide("Enter").WantText("Message to billing", "And test it", "when the turn ends")
}

func TestOneContinueReachesEveryMarkedSession(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	limited := func(project string) *scene.Claude {
		pane := s.Tmux().Window(project)
		claude := pane.Claude("claude").Prompt("go").Fail("rate_limit")
		claude.WantPane(pane, model.SourceTerminal)
		return claude
	}
	api, billing, working := limited("api"), limited("billing"), s.Claude("web").Prompt("go")

	dashboard := s.Dashboard(80, 24).WantText("Needs attention (2)", "Working (1)").Press("Home")
	dashboard.Decide("Space").WantText("1 marked").Decide("Space").WantText("2 marked").Decide("Space").WantText("3 marked")
	dashboard.Decide("r").WantText("2 now, 1 when the turn ends").Paste("continue").WantText("› continue").Decide("Enter")
	dashboard.WantText("Message 3 sessions").Decide("Enter").WantText("2 sent, 1 queued")
	api.WantPrompts("go", "continue")
	billing.WantPrompts("go", "continue")
	working.Stop("Done").WantFeedback("continue")
}

func TestCommentsForAWorkingSessionWaitForItsTurnToEnd(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Repository("billing", scene.Files{"total.go": "var total = round(each)\n"})
	claude := s.Claude("billing").Prompt("round once")
	claude.Edits("total.go", "each", "sum")

	dashboard := s.Dashboard(100, 30).WantText("Working (1)").Decide("v").WantText("round(sum)")
	dashboard.Decide("C").WantText("Comment on total.go").Paste("Split this").WantText("Split this").Press("Enter").WantText("1 comment")
	dashboard.Decide("s").WantText("It goes when the turn ends").Decide("Enter").WantText("Queued 1 comment for billing")
	claude.Stop("Rounded").WantFeedback("Comments on your changes:\n\ntotal.go\nSplit this").WantMessages()
}
