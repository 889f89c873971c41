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
