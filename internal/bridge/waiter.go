package bridge

import (
	"context"
	"iter"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

// pulseInterval is how often a sender that hides its agent's permission prompt is
// told that the bridge still runs. If the bridge freezes, that sender soon lets go.
const pulseInterval = time.Second

// Waiter is one connection of a sender that waits for its request to end.
type Waiter struct {
	service *Service
	id      model.RequestID
	token   string
	hold    *hold
	// endedAtOnce says that the request ended as it was opened, so no saved state can contradict its ending.
	endedAtOnce bool
}

// joinLocked connects the waiter to the request that it has just opened.
func (w *Waiter) joinLocked(canHold bool, now time.Time) {
	s := w.service
	if w.id == "" {
		w.hold = endedHold(model.Ending{Outcome: model.AnsweredElsewhere, Actor: model.ActorAgent})
		return
	}
	w.hold = s.Requests.holds.of(w.id)
	w.countConnectionLocked(+1, now)
	if !canHold && !s.board.Joined(w.id, w.token) {
		// This fails for a sender with nothing to fall back on, which is held after all.
		if _, err := s.board.Answer(w.id, model.Answer{Outcome: model.HandedBack}, model.Operator{Actor: model.ActorBridge}, now); err == nil {
			s.drops.Count(health.OpenFiles, "request "+string(w.id)+" was left to its pane, as the bridge is near its limit on open files")
		}
	}
}

func (w *Waiter) countConnectionLocked(change int, now time.Time) {
	w.hold.connections[w.token] += change
	w.service.board.SetConnected(w.id, w.token, w.hold.connections[w.token] > 0, now)
}

// Bulletins yields what to tell the sender, and last of all how its request
// ended. If ctx or the loop ends before that, the sender has dropped its connection.
func (w *Waiter) Bulletins(ctx context.Context) iter.Seq[bridgeclient.Bulletin] {
	return func(yield func(bridgeclient.Bulletin) bool) {
		for ctx.Err() == nil {
			select {
			case <-w.hold.ended:
				if !w.endedAtOnce {
					awaitWrite(w.hold.written)
				}
				yield(bridgeclient.Bulletin{Request: w.id, Ending: &w.hold.ending})
				return
			default:
			}
			next := w.untilNextBulletin()
			if !yield(bridgeclient.Bulletin{Request: w.id, Patience: next + pulseInterval}) {
				break
			}
			select {
			case <-w.hold.ended:
			case <-time.After(next):
			case <-ctx.Done():
			}
		}
		w.service.update(func(now time.Time) { w.countConnectionLocked(-1, now) })
	}
}

func (w *Waiter) untilNextBulletin() time.Duration {
	wait := pulseInterval
	w.service.update(func(now time.Time) {
		if expiry, hidden := w.service.board.Expiry(w.id); !hidden {
			wait = max(expiry.Sub(now), pulseInterval)
		}
	})
	return wait
}
