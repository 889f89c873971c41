package uplink

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/model"
)

func TestAFloodOfCallsCostsOnlyCallsAndIsCounted(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const calls = 10 * maxQueuedEvents
		sent, dropped := map[model.EventKind]int{}, 0
		o := newOutbox(func(_ context.Context, report bridgeclient.Report) error {
			sent[report.Event.Kind]++
			return nil
		}, func(entry spool.Entry) { dropped += entry.Drop.Count }, false)
		add := func(kind model.EventKind) { o.add(step{report: &bridgeclient.Report{Event: model.Event{Kind: kind}}}) }
		add(model.EventDone)
		for range calls {
			add(model.EventToolStart)
		}
		add(model.EventPrompt)

		go o.run(t.Context())
		synctest.Wait()
		if got := sent[model.EventToolStart]; sent[model.EventDone] != 1 || sent[model.EventPrompt] != 1 || got > maxQueuedEvents || got+dropped != calls {
			t.Errorf("%v were sent, and %d dropped", sent, dropped)
		}
	})
}
