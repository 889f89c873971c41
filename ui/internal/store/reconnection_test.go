package store_test

import (
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/store"
)

func TestAReconnectionIsToldOnceEvenIfNobodySawTheLoss(t *testing.T) {
	t.Parallel()
	s := screen.NewEnv(t.Context()).Store
	connections := store.NewConnections(s, screentest.NoWatch)
	connections.Set([]store.Machine{{}})
	lost, back, update := store.Arrival{Err: bridgeclient.ErrUnreachable}, store.Arrival{Update: model.Update{Reset: true}}, store.Arrival{}
	var reconnection store.Reconnection
	for _, step := range []struct {
		name     string
		arrivals store.Arrivals
		want     bool
	}{
		{"the first look", store.Arrivals{back}, false},
		{"an update", store.Arrivals{update}, false},
		{"a loss", store.Arrivals{lost}, false},
		{"the return", store.Arrivals{back}, true},
		{"the look after that", nil, false},
		{"a loss and a return at once", store.Arrivals{lost, back}, true},
		{"a return that did not last", store.Arrivals{lost, back, lost}, false},
		{"one that did", store.Arrivals{back}, true},
	} {
		for _, arrival := range step.arrivals {
			connections.Apply(arrival)
		}
		if have := reconnection.Happened(s, ""); have != step.want {
			t.Errorf("after %s it is %t", step.name, have)
		}
	}
}
