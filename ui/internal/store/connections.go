package store

import (
	"context"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

const (
	maxBatch = 256
	// batchTime is one frame: routine updates that come faster share a drawing.
	batchTime = time.Second / 60
	// skewTolerance keeps network delay from being taken for a change of clock.
	skewTolerance = 2 * time.Second
	infoTimeout   = 10 * time.Second
)

// Arrival is one step of one machine's watch.
type Arrival struct {
	// Client tells this watch from an earlier one of a machine with the same name.
	Client  *bridgeclient.Client
	Machine string
	Update  model.Update
	Err     error
	// Info, if set, is all that the arrival brings. It follows each snapshot.
	Info *bridgeclient.Info
}

// Arrivals is the message that brings arrivals to the loop.
type Arrivals []Arrival

// Connections watches the machines, and applies what they report to a store.
type Connections struct {
	store    *Store
	spawn    func(func(context.Context)) context.CancelFunc
	arrivals chan Arrival
}

// NewConnections returns connections to no machine yet. spawn runs a function
// on a goroutine of its own, and returns the way to stop it.
func NewConnections(s *Store, spawn func(func(context.Context)) context.CancelFunc) *Connections {
	return &Connections{store: s, spawn: spawn, arrivals: make(chan Arrival, maxBatch)}
}

// Set makes these the machines that are watched. One whose name and client are
// as before keeps its connection and its rows.
func (c *Connections) Set(machines []Machine) {
	before := c.store.links
	c.store.links = nil
	for _, machine := range machines {
		next := &link{}
		if at := slices.IndexFunc(before, func(l *link) bool { return l.Name == machine.Name && l.Client == machine.Client }); at >= 0 {
			next = before[at]
			before = slices.Delete(before, at, at+1)
		} else {
			next.stop = c.startWatch(machine)
		}
		next.Machine, c.store.links = machine, append(c.store.links, next)
	}
	for _, gone := range before {
		gone.stop()
		c.removeRows(gone)
		c.store.Answers.abandon(gone.Name)
		c.store.Rules.version++
	}
}

// Pause ends every watch, so that no bridge hides a permission prompt for a dashboard
// that nobody sees. The rows stay as they are, until resume brings new snapshots.
func (c *Connections) Pause() (resume func()) {
	for _, l := range c.store.links {
		l.stop()
	}
	return func() {
		for _, l := range c.store.links {
			l.stop() // in case it was set meanwhile
			l.stop = c.startWatch(l.Machine)
		}
	}
}

func (c *Connections) startWatch(machine Machine) (stop context.CancelFunc) {
	return c.spawn(func(ctx context.Context) { c.watch(ctx, machine) })
}

func (c *Connections) watch(ctx context.Context, machine Machine) {
	var asking sync.WaitGroup
	defer asking.Wait()
	for update, err := range machine.Client.Watch(ctx, bridgeclient.WatchOptions{Dashboard: true, Revive: machine.Revive}) {
		c.bring(ctx, Arrival{Client: machine.Client, Machine: machine.Name, Update: update, Err: err})
		if update.Reset {
			asking.Go(func() { c.askInfo(ctx, machine) })
		}
	}
}

// askInfo learns what a bridge can do. Until that is known, each call is tried, and the bridge refuses what it must.
func (c *Connections) askInfo(ctx context.Context, machine Machine) {
	limited, cancel := context.WithTimeout(ctx, infoTimeout)
	defer cancel()
	if info, err := machine.Client.Info(limited); err == nil {
		c.bring(ctx, Arrival{Client: machine.Client, Machine: machine.Name, Info: &info})
	}
}

func (c *Connections) bring(ctx context.Context, arrival Arrival) {
	select {
	case c.arrivals <- arrival:
	case <-ctx.Done():
	}
}

// Forward sends arrivals to the loop until ctx ends. It batches a flood of them,
// so that keys still get their turn. One that comes in a lull, or that carries a
// request, never waits.
func (c *Connections) Forward(ctx context.Context, send func(tea.Msg)) {
	var batch Arrivals
	var rested <-chan time.Time // nil in a lull
	for {
		select {
		case <-ctx.Done():
			return
		case <-rested:
			rested = nil
		case next := <-c.arrivals:
			batch = append(batch, next)
			urgent := next.urgent()
			for len(c.arrivals) > 0 && len(batch) < maxBatch {
				next = <-c.arrivals
				batch, urgent = append(batch, next), urgent || next.urgent()
			}
			if rested != nil && !urgent && len(batch) < maxBatch {
				continue
			}
		}
		if len(batch) > 0 {
			send(batch)
			batch, rested = nil, time.After(batchTime)
		}
	}
}

func (a Arrival) urgent() bool {
	return a.Update.Reset || len(a.Update.Records) > 0 ||
		slices.ContainsFunc(a.Update.Sessions, func(s model.Session) bool { return len(s.Requests) > 0 })
}

// Apply takes in an arrival, and reports whether it was an update from a machine that is still watched.
func (c *Connections) Apply(arrival Arrival) bool {
	link, update := c.store.link(arrival.Machine), arrival.Update
	if link.Client != arrival.Client {
		return false
	}
	if arrival.Info != nil {
		link.info = arrival.Info
		return false
	}
	if !link.live && arrival.Err == nil {
		link.connections++
	}
	if link.live, link.lost, link.problems = arrival.Err == nil, arrival.Err, update.Problems; !link.live {
		return false
	}
	link.mutes, link.ruleSummary = update.Mutes, update.Rules
	link.limits, link.timeline, link.pages = update.Limits, update.Timeline, update.Pages
	if arrival.urgent() {
		link.activity++
	}
	link.setClock(update, c.store.loop.Now())
	if update.Reset {
		c.removeRows(link)
		link.reached, link.info, link.rules = true, nil, &rulesLoad{}
		c.store.Rules.version++
	}
	if update.Reset || update.Missed > 0 {
		link.history = nil
	}
	for _, key := range update.Removed {
		c.store.rows.Remove(rowset.ID{Machine: link.Name, Session: key})
	}
	for _, session := range update.Sessions {
		c.store.rows.Put(link.row(session))
	}
	for _, record := range update.Records {
		c.store.Answers.recorded(link.Name, record)
		c.store.History.add(link, record)
		link.rules.addHit(record, link.skew)
	}
	c.store.Answers.forgetEnded()
	return true
}

func (c *Connections) removeRows(l *link) {
	c.store.rows.RemoveIf(func(row *rowset.Row) bool { return row.Machine == l.Name })
}

func (l *link) setClock(update model.Update, now time.Time) {
	if skew := now.Sub(update.Now); l.Name != "" && !update.Now.IsZero() && (update.Reset || (skew-l.skew).Abs() > skewTolerance) {
		l.skew = skew
	}
}

// row moves a session's times to our clock, so that waits on different machines compare.
func (l *link) row(session model.Session) *rowset.Row {
	session.Since, session.Heard = session.Since.Add(l.skew), session.Heard.Add(l.skew)
	for i := range session.Requests {
		session.Requests[i].Opened = session.Requests[i].Opened.Add(l.skew)
	}
	return rowset.FromSession(l.Name, session)
}
