package history_test

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/history"
)

// ended returns History with one approved Write, whose detail is as given.
func ended(t *testing.T, detail model.Detail) *screentest.Rig {
	t.Helper()
	r := screentest.New(t, history.New)
	detail.Content = model.Content{Tool: "Write", File: &model.FileChange{Path: "notes.txt", Body: new("new words\n")}}
	r.Bridge.Edit(func() {
		r.Bridge.Details["r1"] = detail
		r.Bridge.History = []model.Record{{
			Time: r.Now, Request: "r1", Session: "3f2a", Title: "shop", Tool: "Write", Branch: "fix/rounding", Cwd: "/src/ledger",
			Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorUser},
		}}
	})
	return r.Update(model.Update{Reset: true})
}

func TestARecordShowsWhatWasOnScreen(t *testing.T) {
	t.Parallel()
	r := ended(t, model.Detail{Diff: "@@ -1 +1 @@\n-old words\n+new words\n", Warnings: []string{"outside the project"}})
	r.WantText("Folder    /src/ledger", "Branch    fix/rounding", "Session   3f2a", "⚠ outside the project", "-old words", "+new words").WantNoText("not known")
}

func TestAWriteWithNoStoredDiffDoesNotReadAsANewFile(t *testing.T) {
	t.Parallel()
	ended(t, model.Detail{}).WantText("earlier content is not known", "new words").WantNoText("+new words")
}

func TestMissedRecordsAreLoadedAndAmended(t *testing.T) {
	t.Parallel()
	r := ended(t, model.Detail{})
	r.Bridge.Edit(func() {
		r.Bridge.History[0].Delivered = true
		r.Bridge.History = append(r.Bridge.History, model.Record{Time: r.Now.Add(-time.Hour), Request: "r0", Ending: model.Ending{Outcome: "timed_away", Actor: "rule"}})
	})
	r.Put().WantText("History (1)").Update(model.Update{Missed: 2}).WantText("History (2)", "timed away", "delivered to the agent")
	r.Press("j").WantText("By       rule")
}

func TestWhatRulesDecidedCanBeHidden(t *testing.T) {
	t.Parallel()
	r := ended(t, model.Detail{})
	byRule := func(id model.RequestID) model.Record {
		return model.Record{Time: r.Now.Add(time.Second), Request: id, Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorRule, Rule: "allow go test"}}
	}
	r.Update(model.Update{Records: []model.Record{byRule("r2")}}).WantText("History (2)", "approved by rule", "Rule      allow go test")
	r.Press("h").Update(model.Update{Records: []model.Record{byRule("r3")}}).WantText("History (1)").WantNoText("by rule")
	r.Bridge.Edit(func() {
		if !r.Bridge.Filter.WithoutRules {
			t.Error("the bridge was asked for what is hidden")
		}
		r.Bridge.History = append(r.Bridge.History, byRule("r2"), byRule("r3"))
	})
	r.Press("h").WantText("History (3)")
}

func TestAnEditedCommandShowsBothTexts(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, history.New)
	r.Bridge.Edit(func() {
		r.Bridge.Details["r1"] = screentest.Bash("make deploy-live")
		r.Bridge.History = []model.Record{{Time: r.Now, Request: "r1", Ending: model.Ending{Outcome: model.Approved, EditedCommand: "make deploy-staging"}}}
	})
	r.Update(model.Update{Reset: true}).WantText("in place of the agent's own", "Edited to  make deploy-staging", "$ make deploy-live")
}
