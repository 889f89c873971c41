package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
)

func TestShowAndDiffFindASessionThatHasLeftOneOfSeveralMachines(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	lab := s.Remote("lab")
	lab.Repository("billing", scene.Files{"total.go": "round(each)\n"})
	lab.StartBridge()
	s.Remote("idle").StartBridge()
	claude := lab.Claude("billing").Prompt("round once")
	claude.Edits("total.go", "each", "sum")
	id := claude.Short()
	claude.Stop("Rounded.").Exit()
	lab.WantOnly()

	wantPrinted(t, s.Must("agenttui", "show", id, "--remote", "lab", "--remote", "idle"), "round once", "Rounded.")
	wantPrinted(t, s.Must("agenttui", "diff", id, "--remote", "lab", "--remote", "idle"), "+round(sum)")
	s.MustFail("0 of the machines", "agenttui", "show", "zzzz", "--remote", "lab", "--remote", "idle")
}
