package timeline_test

import (
	"context"
	"io"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/store"
)

func TestMachinesAreMergedByOurClock(t *testing.T) {
	t.Parallel()
	r, _ := visit(t, turn("first", model.TimelineFinished, "A", 1), turn("third", model.TimelineFinished, "C", 9))
	far := serve(screentest.NewBridge(t), turn("second", model.TimelineFinished, "B", 5-120))
	far.timeline.Looked = now.Add(30 * time.Minute)
	connections := store.NewConnections(r.Env.Store, screentest.NoWatch)
	connections.Set([]store.Machine{{Client: r.Bridge.Client}, {Name: "far", Client: far.Client}})
	connections.Apply(store.Arrival{Machine: "far", Client: far.Client, Update: model.Update{Reset: true, Now: now.Add(2 * time.Hour)}})
	r.Wait(0).WantText("Since 13:34: 3 finished", "first", "far:second", "14:59", "third").Press("j")
	far.wantCalls(t, "since [0] looks [20]")
	if row := r.Env.Stack.Current().Selected(); row.Machine != "far" {
		t.Errorf("the row is %+v", row)
	}

	connections.Apply(store.Arrival{Machine: "far", Client: far.Client, Err: io.EOF})
	r.Wait(0).WantText("The bridge on far is not connected", "far:second")
}

func TestEnterGoesToALiveSessionsPane(t *testing.T) {
	t.Parallel()
	r, b := visit(t, afternoon()...)
	var went model.SessionID
	store.NewConnections(r.Env.Store, screentest.NoWatch).Set([]store.Machine{{Client: b.Client, Jump: func(_ context.Context, to model.Session) error {
		went = to.ID
		return nil
	}}})
	r.Put(screentest.Session("api", model.StateFailed, "Failed", now)).Press("j", "j", "j", "enter")
	if went != "api" || b.Count("sessions/api/visit") != 1 {
		t.Errorf("it went to %q, after %d visits", went, b.Count("visit"))
	}
}
