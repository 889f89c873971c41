package tty

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// signalDelay is how long after another program has ended we may still hear of the key that ended it.
const signalDelay = time.Second

// sharing says whether a ctrl+c may have been meant for another program. The
// terminal signals all of its foreground, and that program can end before our signal arrives.
type sharing struct {
	mu      sync.Mutex
	now     bool
	endedAt time.Time
}

func (s *sharing) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = true
}

func (s *sharing) end(at time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now, s.endedAt = false, at
}

// isOurs reports whether a signal that arrives at a given time tells us to quit.
func (s *sharing) isOurs(received os.Signal, at time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return received != syscall.SIGINT || !s.now && at.Sub(s.endedAt) > signalDelay
}

// QuitOnSignal calls quit at the first SIGTERM, or SIGINT that was not meant for
// a program that [HandOver] ran. It returns at once, and listens until ctx ends.
// Bubble Tea's own handler would take a late SIGINT for ours.
func (in *Input) QuitOnSignal(ctx context.Context, quit func()) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		for {
			select {
			case <-ctx.Done():
				return
			case received := <-signals:
				if in.sharing.isOurs(received, time.Now()) {
					quit()
					return
				}
			}
		}
	}()
}
