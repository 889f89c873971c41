package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestThreeCommentsOutliveARestartAndReachTheAgentAsOneMessage(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Repository("billing", scene.Files{"total.go": "package invoice\n\nvar total = round(each)\n"})
	pane := s.Tmux().Window("billing")
	claude := pane.Claude("claude").Prompt("round once")
	claude.Edits("total.go", "each", "sum").Writes("why.md", "Cents were lost.\n").Stop("Rounded").WantState(model.StateDone)
	saved := func(what string, ok func(model.Review) bool) {
		t.Helper()
		s.Eventually(func() error {
			review, err := s.Client().Review(t.Context(), claude.Key())
			return scene.Unless(err == nil && ok(review), "want %s, have %+v, error %v", what, review, err)
		})
	}

	dashboard := s.Dashboard(120, 30).WantText("Rounded").Decide("v").WantText("2 files +2 −1", "round(sum)", "Cents were lost.")
	comment := func(line, text string) {
		t.Helper()
		dashboard.Decide("Enter").WantText("Comment on " + line).Paste(text).WantText(text).Press("Enter").WantNoText("Comment on " + line)
	}
	dashboard.Press("Down", "Down", "Down", "Down")
	comment("total.go:3", "Was this wrong?")
	dashboard.Press("Down", "Down")
	comment("total.go:3", "Round half to even.")
	dashboard.Press("End")
	comment("why.md:1", "Say how many.")
	dashboard.WantText("3 comments").Decide("Escape")
	saved("three comments and a look", func(review model.Review) bool { return len(review.Comments) == 3 && !review.Looked.IsZero() })

	dashboard.Process().Kill()
	s.Bridge().Kill()
	s.StartBridge()
	claude.Prompt("document it").Edits("total.go", "var", "// total is in cents.\nvar").Stop("Documented").WantPane(pane, model.SourceTerminal)

	dashboard = s.Dashboard(80, 40).WantText("Documented").Decide("v").WantText("3 comments", "Was this wrong?", "Say how many.")
	dashboard.Decide("l").WantText("since the last look", "1 file +1", "total is in cents")
	dashboard.Decide("l").WantText("2 files +3 −1").Decide("s").WantText("Send 3 comments to billing").Decide("Enter")
	claude.WantPrompts("round once", "document it", "Comments on your changes:\n\n"+
		"total.go:3 (a removed line)\n> var total = round(each)\nWas this wrong?\n\n"+
		"total.go:4\n> var total = round(sum)\nRound half to even.\n\n"+
		"why.md:1\n> Cents were lost.\nSay how many.")
	saved("no comments", func(review model.Review) bool { return len(review.Comments) == 0 })
}
