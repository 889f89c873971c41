package daemon

import (
	"context"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/setup/home"
)

const progressInterval = 100 * time.Millisecond

// whileStarting returns a context that ends once a bridge has made no progress for as long as
// patience, and shows each step meanwhile. After stop has returned, show is not called again.
func whileStarting(parent context.Context, folder home.Home, patience time.Duration, show func(string)) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	last := folder.Progress() // only a change counts, since a killed bridge leaves its last words
	var following sync.WaitGroup
	following.Go(func() {
		giveUp, erase := time.After(patience), func() {}
		for ticks := time.Tick(progressInterval); ; {
			select {
			case <-ticks:
				if text := folder.Progress(); text != "" && text != last {
					last, giveUp, erase = text, time.After(patience), func() { show("") }
					show(text)
				}
			case <-giveUp:
				cancel(context.DeadlineExceeded)
			case <-ctx.Done():
				erase()
				return
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		following.Wait()
	}
}
