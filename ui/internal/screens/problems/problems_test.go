package problems_test

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/problems"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func TestOnlyTheReplacementThatWasReadIsDismissed(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New).Open(problems.New).WantText("Nothing is wrong")
	replaced := func(since time.Time) model.Update {
		return model.Update{Problems: []model.Problem{{Kind: model.ProblemJournalReplaced, Text: "Replaced", Since: since}, {Kind: "later_kind"}}}
	}
	r.Update(replaced(r.Now)).WantText("Replaced", "can be dismissed", "later_kind").Press("enter")
	r.Update(replaced(r.Now)).WantNoText("Replaced").WantText("later_kind").Update(replaced(r.Now.Add(time.Hour))).WantText("Replaced")
}
