package bridge

import (
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestATicketDigestsTheSummaryThatReleasesGave(t *testing.T) {
	t.Parallel()
	for want, content := range map[string]model.Content{
		"Plan: # Plan: **Move** ⏎ it": {Kind: model.KindPlan, Tool: "T", Text: "# Plan: **Move**\n\nit"},
		"Which `db`?":                 {Kind: model.KindQuestion, Tool: "T", Questions: []model.Question{{Text: "Which `db`?"}}},
		"Bash: make":                  {Tool: "Bash", Command: "make"},
	} {
		if got := releasedSummary(content); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
