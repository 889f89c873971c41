package e2e_test

import (
	"path/filepath"
	"strconv"
	"strings"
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

func TestTheDemoHasWorkToReviewAndTakesAComment(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Setenv("TMPDIR", s.Dir)
	pane := s.Tmux().Session("demo", 160, 50, "desk", "agenttui", "demo")
	pane.WantText("Done: Search now stems German", "+27 −8", "Quarantine (1)").Decide("/").Paste("stems German").WantNoText("billing").Press("Enter")
	pane.WantText("Make reindex resume").Decide("c").WantText("Find every caller of Stem").Press("Escape").WantText("Needs attention")
	pane.Decide("v").WantText("index/stem_test.go").Decide("C").WantText("Comment on README.md").Paste("Name the flag.").WantText("Name the flag.").Press("Enter")
	pane.WantNoText("Comment on README.md").Decide("s").WantText("Send 1 comment to search").Decide("Enter").WantNoText("Send 1 comment")
	pane.Decide("c").WantText("Name the flag.", "I got your message.")

	// The agents in panes are no children of the dashboard, and must end with it all the same.
	sockets, _ := filepath.Glob(filepath.Join(s.Dir, "agenttui-demo-*", "tmux"))
	if len(sockets) != 1 {
		t.Fatalf("the demo's tmux sockets are %q", sockets)
	}
	pid, _ := strconv.Atoi(strings.TrimSpace(s.Must("tmux", "-S", sockets[0], "display-message", "-p", "#{pid}")))
	server := s.Process(pid)
	pane.Process().Kill()
	server.WantGone()
}
