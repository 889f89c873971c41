package hook

import (
	"context"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

const (
	// patience leaves room, within 250 ms, for the process to start, write to the spool and end.
	patience = 200 * time.Millisecond
	// patiencePerMiB is added for a request so large that it takes time to send.
	patiencePerMiB = 250 * time.Millisecond

	// A bridge counts as stuck once it has not been busy at this many looks in a row.
	idleLooks    = 3
	lookInterval = 10 * time.Millisecond
	// busyPause follows a look that found it busy. Hundreds of hooks that looked often would starve it themselves.
	busyPause = 500 * time.Millisecond
	// These are how much longer a bridge may take that only waits for a processor.
	// It is longer for a request whose permission prompt is up as well, since the person can answer there.
	busyLimitWithPrompt = 10 * time.Second
	busyLimit           = 2 * time.Second
)

// withPatience returns a context that ends when the bridge has had its time to take an event.
//
// Most events can be applied late, so they get a fixed time. But a late request
// can no longer be answered, and a late start makes no session known. For those
// the hook waits on while the bridge is busy, as it is on an overloaded machine.
func withPatience(parent context.Context, folder home.Home, direct *wire.Direct, event model.Event) (context.Context, context.CancelFunc) {
	limit, extra := patience, busyLimit
	if ask := event.Ask; ask != nil {
		limit += time.Duration(len(ask.Payload)>>18) * patiencePerMiB / 4
		if ask.Prompt == model.PromptShown {
			extra = busyLimitWithPrompt
		}
	}
	if !WaitsForAnswer(event) && event.Kind != model.EventStart {
		return context.WithTimeout(parent, limit)
	}
	ctx, cancel := context.WithTimeout(parent, limit+extra)
	check := time.AfterFunc(limit+extra, func() {
		awaitIdle(ctx, folder)
		cancel()
	})
	// The time counts from the sending, since this process too can be kept from a processor before that.
	direct.Sending = sync.OnceFunc(func() { check.Reset(limit - (idleLooks-1)*lookInterval) })
	return ctx, func() {
		check.Stop()
		cancel()
	}
}

// awaitIdle returns once the bridge has stopped being busy, or ctx has ended.
func awaitIdle(ctx context.Context, folder home.Home) {
	endpoint, _ := wire.ReadEndpoint(folder.Dir) // with none, no bridge is busy
	for idle := 0; ; {
		pause := lookInterval
		if idle++; proc.IsBusy(endpoint.PID) {
			idle, pause = 0, busyPause
		}
		if idle == idleLooks {
			return
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}
