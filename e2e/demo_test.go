package e2e_test

import (
	"path/filepath"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
)

func TestTheDemoHasRulesOfItsOwn(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	const own = "[[rule]]\naction = \"deny\"\ncommand = \"go test\"\n"
	files := []string{filepath.Join(s.State, "rules.toml"), filepath.Join(s.Home, ".config", "agenttui", "rules.toml")}
	for _, file := range files {
		s.WriteFile(file, own)
	}
	s.Setenv("TMPDIR", s.Dir)
	pane := s.Tmux().Session("demo", 140, 50, "desk", "agenttui", "demo")
	pane.WantText("force push: rewrites remote history", "×3", "Quarantine (1)")
	pane.Press("j").WantText("─ auth ")
	pane.Press("j").WantText("3 identical requests")
	pane.Decide("R").WantText("Make a rule", "Approves ")
	pane.Decide("Enter").WantText("allowed by rules")
	for _, file := range files {
		if got := s.ReadFile(file); got != own {
			t.Errorf("%s has become %q", file, got)
		}
	}
}

func TestTheDemoTakesAnEditAndRunsNothing(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Setenv("TMPDIR", s.Dir)
	pane := s.Tmux().Session("demo", 160, 50, "desk", "agenttui", "demo")
	pane.WantText("force push: rewrites remote history", "Quarantine (1)").Decide("e").WantText("Edit the command")
	pane.Decide("C-u").Paste("git fetch").WantText("$ git fetch").Decide("Enter").WantText("billing: approved as edited by you")
	pane.WantText("A real agent would now have run your edit").WantNoText("Rebased on main")
}
