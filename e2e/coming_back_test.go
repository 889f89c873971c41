package e2e_test

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestComingBackToFiveFinishedSessionsOnAnotherMachine(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	far := s.Remote("lab")
	far.Install()
	far.StartBridge()
	projects := []string{"auth", "billing", "cart", "docs", "search"}
	var last *scene.Claude
	for _, project := range projects {
		far.Repository(project, scene.Files{"limits.go": "package " + project + "\n\nconst retries = 1\n"})
		pane := far.Tmux().Window(project)
		last = pane.Claude("claude").Prompt("retry more in " + project)
		last.Edits("limits.go", "1", "5\nconst wait = 2").Failed("go vet ./"+project, "unused").Stop("## Summary\n\nNow **" + project + "** retries five times.")
		last.WantPane(pane, model.SourceTerminal)
		last.WantState(model.StateDone)
	}

	dashboard := s.Dashboard(140, 40, "--remote", "lab").WantText("Needs attention (5)", "Timeline (5)").Press("Home")
	for _, project := range projects {
		dashboard.WantText("Done: Now "+project+" retries", "1 file +2 −1", "go vet ./"+project).WantNoText("## Summary").Press("Down")
	}
	dashboard.Decide("y").WantText("Copied")
	if copied := dashboard.Tmux.Do("show-buffer"); !strings.Contains(copied, "Now **search** retries five times.") {
		t.Errorf("tmux has %q in its buffer", copied)
	}
	dashboard.Decide("c").WantText("Conversation", "retry more in search", "Now search retries five times.").Press("Escape").WantText("Needs attention (5)")

	dashboard.Decide("v").WantText("const wait = 2").Press("End")
	for _, comment := range []struct{ line, text string }{{"4", "In what unit?"}, {"3", "Five is many."}, {"3", "Why was it one?"}} {
		title := "Comment on limits.go:" + comment.line
		dashboard.Decide("Enter").WantText(title).Paste(comment.text).WantText(comment.text).Press("Enter").WantNoText(title).Press("Up")
	}
	dashboard.Decide("s").WantText("Send 3 comments to lab:search").Decide("Enter")
	last.WantPrompts("retry more in search", "Comments on your changes:\n\n"+
		"limits.go:3 (a removed line)\n> const retries = 1\nWhy was it one?\n\n"+
		"limits.go:3\n> const retries = 5\nFive is many.\n\n"+
		"limits.go:4\n> const wait = 2\nIn what unit?")
}
