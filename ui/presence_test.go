package ui

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/ui/internal/store"
)

func TestKeysAreReportedOnceASecondToEachBridgeThatTakesThem(t *testing.T) {
	t.Parallel()
	able := bridgeclient.NewFeatures(bridgeclient.FeaturePresence)
	infos := map[string]bridgeclient.Info{"": {Features: able}, "east": {Features: able}, "older": {}, "below": {Features: able, ReadOnly: "it runs below claude"}}
	h := newHarness(t, 80, 24, Options{Hosts: []Host{{}, {Name: "east"}, {Name: "older"}, {Name: "below"}}})
	reports := map[string]*atomic.Int32{}
	for name, info := range infos {
		count := new(atomic.Int32)
		reports[name] = count
		h.bridges[name].Routes.HandleFunc("POST /v1/presence", func(http.ResponseWriter, *http.Request) { count.Add(1) })
		h.send(store.Arrivals{{Client: h.bridges[name].Client, Machine: name, Info: &info}})
	}

	h.typeEvery(100*time.Millisecond, "jjjjjjjjjjjjjjj")
	h.wait(time.Minute).send(tea.MouseMsg{Action: tea.MouseActionPress, Button: tea.MouseButtonWheelDown})
	h.wait(time.Minute).resize(100, 30).send(tea.FocusMsg{})
	for name, want := range map[string]int32{"": 3, "east": 3, "older": 0, "below": 0} {
		if got := reports[name].Load(); got != want {
			t.Errorf("%q got %d reports, want %d", name, got, want)
		}
	}
}
