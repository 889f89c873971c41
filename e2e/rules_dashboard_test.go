package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestTwoKeysMakeARuleAndTwoRevokeIt(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing, other := s.Claude("billing").Prompt("test"), s.Claude("shop").Prompt("test")
	first := billing.Asks("go test ./invoice")
	dashboard := s.Dashboard(100, 30).WantText("$ go test ./invoice")
	second, elsewhere := billing.Subagent("tester").Asks("go test ./tax"), other.Asks("go test ./cart")

	dashboard.Press("R").WantText("› go test ", "[this project]", "Approves 2 waiting requests now").Decide("Enter")
	dashboard.WantText("Saved: allow go test in", "Approved 2 waiting requests", "2 allowed by rules today")
	first.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorRule)
	second.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorRule)
	elsewhere.WantHeld()

	dashboard.Press("5").WantText("Rules (1)", "2 hits", "rules.toml:")
	billing.Use(scene.Bash("go test ./ledger")).WantPhase(steer.Ran)
	dashboard.WantText("3 hits", "go test ./ledger")
	dashboard.Press("3").WantText("History (3)", "approved by rule", "allow go test in").Press("h").WantText("rule decisions are hidden", "Nothing to list")

	dashboard.Press("5").WantText("Rules (1)").Decide("x").WantText("Revoke this rule").Decide("Enter").WantText("Revoked", "No rules yet")
	billing.Asks("go test ./again").WantHeld()
}

func TestTheRulesViewAddsThePresetAndNamesAMistake(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	status := s.Claude("billing").Prompt("look").Asks("git status")
	dashboard := s.Dashboard(80, 24).WantText("$ git status").Press("5").WantText("No rules yet", "preset read-only")
	dashboard.Press("Enter").WantText("Approves 1 waiting request now").Decide("Enter").WantText("Rules (1)", "1 hit")
	status.WantOutcome(model.Approved, model.ActorRule)

	list, err := s.Client().Rules(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s.WriteFile(list.File, "[[rule]]\ncommand = \"ls\"\naction = \"alow\"\n")
	dashboard.WantText("No rule decides anything", "alow", "Rules (0)").Press("1").WantNoText("Rules (0)").WantText("alow")
}
