package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestAnExitedSessionIsReviewedFromTheTimelineThroughALostBridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Repository("billing", scene.Files{"total.go": "var total = round(each)\n"})
	claude := s.Tmux().Window("billing").Claude("claude").Prompt("round once")
	claude.Edits("total.go", "each", "sum").Stop("Rounded").WantState(model.StateDone)
	claude.Exit()

	dashboard := s.Dashboard(100, 30).Decide("4").WantText("Rounded", "session ended").Decide("v").WantText("round(sum)")
	dashboard.Decide("C").WantText("Comment on total.go").Paste("Split this").WantText("Split this")
	s.Bridge().Kill() // the dashboard starts another
	dashboard.Press("Enter").WantText("1 comment")
	s.Eventually(func() error {
		review, err := s.Client().Review(t.Context(), claude.Key())
		return scene.Unless(err == nil && len(review.Comments) == 1, "want the comment, have %+v, error %v", review, err)
	})
	dashboard.WantNoText("Not saved").Decide("c").WantText("› round once").Decide("v").WantText("Split this", "round(sum)")
	dashboard.Decide("s").WantText("The session has exited")
}
