package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestTheDetailFollowsASessionsWork(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Repository("billing", scene.Files{"total.go": "one\ntwo\nthree\n"})
	claude := s.Claude("billing").Prompt("round once")
	dashboard := s.Dashboard(120, 40).WantText("round once")

	claude.AddsTasks("Round", "Test").SetsTask(1, model.TaskCompleted).Edits("total.go", "two", "2\nII").Says("Now for the tests.")
	for range 5 {
		claude.Failed("go test", "FAIL")
	}
	dashboard.WantText("Now for the tests.", "Tasks 1/2", "[x] Round", "✗ Bash", "the same call 5 times")

	claude.Stop("It rounds once.")
	dashboard.WantText("It rounds once.", "Changed 1 file +2 −1", "M total.go", "v review").WantNoText("pid ")
	dashboard.Decide("i").WantText("pid ")

	build := claude.Prompt("ship it").Says("A build comes first.").Asks("make build")
	dashboard.WantText("$ make build", "› ship it", "A build comes first.").Decide("a")
	build.WantOutcome(model.Approved, model.ActorUser)
}
