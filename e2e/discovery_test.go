package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestSessionsOlderThanTheBridgeAppearInTheirTrueState(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	idle, working, waiting := s.Claude("idle"), s.Claude("working").Prompt("go"), s.Claude("waiting").Prompt("go")
	missed := waiting.Use(scene.Bash("make build")).WantSilentHook()
	s.Claude("crashed").Prompt("go").Kill() // its registry entry stays behind

	s.StartBridge()
	idle.WantState(model.StateIdle)
	working.WantState(model.StateWorking)
	waiting.WantState(model.StateWaiting)
	s.WantOnly(idle.ID(), working.ID(), waiting.ID())

	missed.AllowInPane().WantPhase(steer.Ran)
	waiting.Asks("make release").Approve().WantPhase(steer.Ran)
}

func TestASessionWithNoHooksIsFollowedThroughItsFiles(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.StartBridge() // before Claude Code's folder exists
	claude := s.Claude("billing")
	claude.WantRow("the mark of having no hooks", func(row model.Session) bool { return row.Hookless })

	claude.Prompt("ship it").WantState(model.StateWorking)
	build := claude.Use(scene.Bash("make build"))
	claude.WantState(model.StateWaiting)
	build.AllowInPane().WantPhase(steer.Ran)
	claude.WantState(model.StateWorking)
	claude.Stop("Shipped.").WantState(model.StateDone)
	s.WantOnly(claude.Clear().ID())
	claude.Exit()
	s.WantOnly()
}

func TestAChangeOfSessionLeavesNoGhostRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	claude := s.Claude("billing")
	first := claude.ID()
	works := func(claude *scene.Claude) {
		t.Helper()
		claude.Prompt("ship it").Asks("make build").Approve().WantPhase(steer.Ran)
		s.WantOnly(claude.Stop("Shipped.").ID())
	}

	works(claude)
	works(claude.Clear())
	works(claude.Resume(first))
	works(claude.Compact())
	works(claude.Fork())
	claude.Exit()
	works(s.Claude("billing", "--resume", string(first)))
	watcher.WantNever("an orphan or in quarantine", func(row model.Session) bool {
		return row.State == model.StateOrphan || row.State == model.StateQuarantined
	})
}

func TestAClearWhileTheBridgeIsDownLeavesNoGhostRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it").Stop("Shipped.")
	claude.WantState(model.StateDone)
	s.Must("agenttui", "bridge", "stop")

	claude.Clear()
	s.StartBridge()
	s.WantOnly(claude.ID())
}

func TestWhatHappenedWhileTheBridgeWasDownShows(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	finishes, begins, leaves := s.Claude("finishes").Prompt("go"), s.Claude("begins"), s.Claude("leaves").Prompt("go")
	s.WantSection(model.SectionWorking, "finishes", "leaves")
	s.Must("agenttui", "bridge", "stop")

	finishes.Stop("Shipped.")
	begins.Prompt("go")
	leaves.Stop("Shipped.").Exit()
	s.StartBridge()
	s.WantSection(model.SectionWorking, "begins")
	s.WantOnly(finishes.ID(), begins.ID())
}

func TestOneSessionOpenInTwoProcessesMakesNoNoise(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	first := s.Claude("billing").Prompt("ship it").Stop("Shipped.")
	second := s.Claude("billing", "--continue")

	for _, claude := range []*scene.Claude{second, first, second} {
		claude.Prompt("once more").Asks("make build").Approve().WantPhase(steer.Ran)
		claude.Stop("Shipped.")
	}
	second.Exit()
	first.Prompt("and again").Asks("make build").Approve().WantPhase(steer.Ran)
	s.WantOnly(first.ID())
}

func TestAnotherConfigFolderIsFollowedToo(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.StartBridge() // it has never heard of the folder
	s.Setenv("CLAUDE_CONFIG_DIR", s.Project("work-profile"))
	s.Install()

	claude := s.Claude("billing").Prompt("think hard")
	claude.WantState(model.StateWorking)
	claude.Esc().WantState(model.StateIdle)
}
