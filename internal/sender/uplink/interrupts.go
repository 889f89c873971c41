package uplink

import (
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// TakeInterrupts carries out each interrupt of one of the child's sessions, from
// whichever bridge runs, until the link is closed.
func (l *Link) TakeInterrupts(interrupt func(model.SessionID, model.Actor)) {
	l.catchUp(l.ctx) // the first bridge may be starting
	for {
		retry := longestRetry
		err := l.client.TakeInterrupts(l.ctx, l.options.Child, func(order bridgeclient.InterruptOrder) { interrupt(order.Session, order.Actor) })
		if !bridgeclient.IsTransient(err) {
			retry = time.Minute // the bridge is an older one, and counts each call that it refuses
		}
		select {
		case <-time.After(retry):
		case <-l.ctx.Done():
			return
		}
	}
}
