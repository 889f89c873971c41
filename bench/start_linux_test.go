package bench

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// BenchmarkKeysBesideSetup times a key that moves the cursor, while a new worktree's set-up command prints a hundred lines a second.
func BenchmarkKeysBesideSetup(b *testing.B) {
	moving := func(settingUp bool) func() time.Duration {
		s := scene.Ready(b, "[worktrees]", `setup = ["prepare"]`)
		s.Script("prepare", `n=0; while :; do n=$((n+1)); echo "fetching package $n"; sleep 0.01; done`)
		s.Repository("billing", scene.Files{"total.go": "round(each)\n"})
		s.Claude("billing").Prompt("round once").Stop("Rounded").WantState(model.StateDone)
		s.Claude("search").Prompt("index").Stop("Indexed").WantState(model.StateDone)
		pane := s.Tmux().Window("home")
		dashboard := openTerminal(b, s, "env", "TMUX="+pane.Tmux.Socket+",0,0", "TMUX_PANE="+string(pane.ID), "agenttui")
		dashboard.await(showing("▌✓ billing"))
		if settingUp {
			startEndlessSetup(b, dashboard)
		}
		return dashboard.between("▌✓ billing", "▌✓ search")
	}
	taken := inTurns(scaled(250), moving(true), moving(false))
	comparison{"A key to its frame, while a set-up command runs", "with none running", taken[0], taken[1], 1.5}.report(b)
}

// startEndlessSetup cancels it once the keys have been timed, which also shows that it ran throughout.
func startEndlessSetup(b *testing.B, dashboard *terminal) {
	b.Helper()
	take := func(steps [][2]string) {
		for _, step := range steps {
			rest(2*reading, frame)
			dashboard.answer(step[0], step[1])
		}
	}
	take([][2]string{{"n", "Start a session"}, {"\t", "› Prompt"}, {"\t", "› Branch"}, {"x", "Branch  x"}, {"\r", "fetching package"}})
	b.Cleanup(func() { take([][2]string{{"O", "Cancel long work"}, {"\r", "the set-up was cancelled"}}) })
}
