package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// BenchmarkKeysBesideLanding times a key that moves the cursor, while a git hook holds a landing up.
func BenchmarkKeysBesideLanding(b *testing.B) {
	moving := func(landing bool) func() time.Duration {
		s := scene.Ready(b)
		s.Repository("billing", scene.Files{"total.go": "round(each)\n"})
		s.WorktreeOf("billing", "round")
		s.Claude("round").Prompt("round once").Edits("total.go", "each", "sum").Stop("Rounded").WantState(model.StateDone)
		s.Claude("search").Prompt("index").Stop("Indexed").WantState(model.StateDone)
		dashboard := openDashboard(b, s)
		dashboard.await(showing("▌✓ billing"))
		if landing {
			startHeldLanding(s, dashboard)
		}
		return dashboard.between("▌✓ billing", "▌✓ search")
	}
	taken := inTurns(scaled(250), moving(true), moving(false))
	allowance := float64(frame) / float64(taken[1].percentile(95))
	against := fmt.Sprintf("with none running (a frame is %.3g of those)", allowance)
	comparison{"A key to its frame, while a landing runs", against, taken[0], taken[1], allowance}.reportAt(b, 95)
}

func startHeldLanding(s *scene.Scene, dashboard *terminal) {
	hook := s.HoldGitHook("billing", "pre-commit")
	for _, step := range [][2]string{{"W", "Merge into main"}, {"m", "Commit message"}, {"\r", "let it run"}, {"\x1b", "O cancel"}} {
		rest(2*reading, frame)
		dashboard.answer(step[0], step[1])
	}
	hook.WantRunning()
}
