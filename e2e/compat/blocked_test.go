package compat

import (
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestABlockIsNoRequestToTheOtherBridge(t *testing.T) {
	bothWays(t, func(t *testing.T, bridge, others string) {
		s := crossed(t, bridge, others)
		claude := working(s, s.Claude("billing")).Blocks("t1", "git push -f", "Blocked by classifier")
		if row := claude.WantState(model.StateWorking); len(row.Requests) > 0 || len(s.Log()) > 0 {
			t.Errorf("the row is %+v, and the log %+v", row, s.Log())
		}
	})
}
