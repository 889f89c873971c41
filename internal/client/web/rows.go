package web

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/client/web/devices"
	"github.com/agenttui/agenttui/internal/client/web/view"
	"github.com/agenttui/agenttui/model"
)

// rows are the sessions of every machine, as one tab has them. Each tab has watches of
// its own, so a bridge counts it as watching for just as long as it is open.
type rows struct {
	// urgent is signalled by a change that concerns what needs attention. Others can wait.
	urgent chan struct{}

	mu       sync.Mutex
	machines []*machineRows
}

// machineRows are one machine's. The lock of [rows] guards all but the Machine, whose client acts for the tab's device.
type machineRows struct {
	Machine
	sessions map[model.SessionKey]model.Session
	// ahead is how far its clock is ahead of ours.
	ahead time.Duration
	// heard says that the first try to reach it is over, and lost why it cannot be reached now.
	heard bool
	lost  string
}

func newRows(machines []Machine, device devices.Device) *rows {
	r := &rows{urgent: make(chan struct{}, 1)}
	for _, machine := range machines {
		machine.Client = machine.Client.As(model.Operator{Actor: model.ActorUser, Via: model.ViaWeb, Device: device.Name})
		r.machines = append(r.machines, &machineRows{Machine: machine, sessions: map[model.SessionKey]model.Session{}})
	}
	return r
}

// watch follows every machine until ctx ends.
func (r *rows) watch(ctx context.Context, pageURL string) {
	for _, machine := range r.machines {
		go func() {
			for update, err := range machine.Client.Watch(ctx, bridgeclient.WatchOptions{Dashboard: true, Page: pageURL}) {
				r.mu.Lock()
				urgent := machine.apply(update, err)
				r.mu.Unlock()
				if urgent {
					select {
					case r.urgent <- struct{}{}:
					default:
					}
				}
			}
		}()
	}
}

func (m *machineRows) apply(update model.Update, err error) (urgent bool) {
	if m.heard = true; err != nil {
		m.lost = sentence(err)
		return true
	}
	if m.lost, m.ahead = "", time.Until(update.Now); update.Reset {
		clear(m.sessions)
	}
	urgent = update.Reset || len(update.Removed) > 0
	for _, session := range update.Sessions {
		urgent = urgent || session.Section == model.SectionAttention || m.sessions[session.Key()].Section == model.SectionAttention
		m.sessions[session.Key()] = session
	}
	for _, key := range update.Removed {
		delete(m.sessions, key)
	}
	return urgent
}

// board returns the rows as they are now, in the order of display, with their times by our clock.
func (r *rows) board() view.Board {
	r.mu.Lock()
	defer r.mu.Unlock()
	var board view.Board
	for _, m := range r.machines {
		machine := view.Machine{Name: m.Name, Connecting: !m.heard, Lost: m.lost}
		board.Machines = append(board.Machines, machine)
		for _, session := range m.sessions {
			session.Since = session.Since.Add(-m.ahead)
			board.Rows = append(board.Rows, view.Row{Session: session, Machine: machine})
		}
	}
	slices.SortStableFunc(board.Rows, func(a, b view.Row) int { return model.CompareSessions(a.Session, b.Session) })
	return board
}

// client returns that of a machine on the board.
func (r *rows) client(machine view.Machine) *bridgeclient.Client {
	return r.machines[slices.IndexFunc(r.machines, func(m *machineRows) bool { return m.Name == machine.Name })].Client
}
