package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestTheShellExampleRunsOnlyWhatIsApproved(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Need("curl", "sed", "base64", "tr")
	example := filepath.Join(scene.Root(t), "examples", "ask.sh")

	approved := s.Start("agenttui", "run", "--", example, "echo", "built")
	s.WantAsked("echo built").Approve().WantDelivered()
	if output := approved.Wait(); output.Code != 0 || output.Stdout != "built\n" {
		t.Errorf("once approved, it gave %+v", output)
	}

	denied := s.Start("agenttui", "run", "--", example, "echo", "purged")
	s.WantAsked("echo purged").Deny().WantOutcome(model.Denied, model.ActorScript)
	if output := denied.Wait(); output.Code != 1 || output.Stdout != "" || !strings.Contains(output.Stderr, "denied") {
		t.Errorf("once denied, it gave %+v", output)
	}
	s.WantOnly()
}

func TestTheGoExampleGetsItsVerdict(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	example := s.Start("agenttui", "run", "--", scene.Build(t, "./examples/ask"), "make", "build")
	s.WantAsked("make build").Approve()
	if output := example.Wait(); output.Stdout != "approved by script\n" {
		t.Errorf("it gave %+v", output)
	}
	s.WantOnly()
}
