package main

import (
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestPlainWatchLeavesOutRowsInWhichOnlyFiguresChanged(t *testing.T) {
	t.Parallel()
	working := model.Session{Agent: "claude", ID: "s1", State: model.StateWorking}
	counted := working
	counted.Changes, counted.Usage, counted.Tasks, counted.Repeats, counted.Revision = &model.DiffStat{Added: 1}, &model.Usage{}, &model.Progress{}, 3, 9
	done := counted
	done.State = model.StateDone

	printed := printedRows{}
	for i, step := range []struct {
		update model.Update
		lines  int
	}{
		{model.Update{Reset: true, Sessions: []model.Session{working}}, 1},
		{model.Update{Sessions: []model.Session{counted}}, 0},
		{model.Update{Sessions: []model.Session{done}}, 1},
		{model.Update{Reset: true, Sessions: []model.Session{done}}, 1},
		{model.Update{Removed: []model.SessionKey{done.Key()}}, 0},
		{model.Update{Sessions: []model.Session{done}}, 1},
	} {
		if news := printed.newsIn(step.update).Sessions; len(news) != step.lines {
			t.Errorf("step %d prints %+v", i, news)
		}
	}
}
