package ui

import (
	"context"
	"io"
	"os"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/roster"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

const (
	maxBatch = 256
	// batchTime is one frame: routine updates that come faster share a drawing.
	batchTime = time.Second / 60
	// skewTolerance keeps network delay from being taken for a change of clock.
	skewTolerance = 2 * time.Second
)

// link is a host, and how our connection to it stands.
type link struct {
	Host
	// live says that it is connected now, and reached that it ever was.
	live, reached bool
	// lost is why it is not live, and nil before the first attempt has ended.
	lost error
	// skew is what to add to the host's times to get ours.
	skew                      time.Duration
	hasHistory, historyFailed bool
}

// arrival is one step of one host's watch.
type arrival struct {
	host   string
	update model.Update
	err    error
}

type arrivalsMsg []arrival

func watch(ctx context.Context, host Host, arrivals chan<- arrival) {
	for update, err := range host.Client.Watch(ctx, bridgeclient.WatchOptions{Dashboard: true, Revive: host.Revive}) {
		select {
		case arrivals <- arrival{host.Name, update, err}:
		case <-ctx.Done():
			return
		}
	}
}

// forward batches a flood of arrivals, so that keys still get their turn. One
// that comes in a lull, or that carries a request, never waits.
func forward(ctx context.Context, arrivals <-chan arrival, send func(tea.Msg)) {
	var batch arrivalsMsg
	var rested <-chan time.Time // nil in a lull
	for {
		select {
		case <-ctx.Done():
			return
		case <-rested:
			rested = nil
		case next := <-arrivals:
			batch = append(batch, next)
			urgent := next.urgent()
			for len(arrivals) > 0 && len(batch) < maxBatch {
				next = <-arrivals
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

func (a arrival) urgent() bool {
	return a.update.Reset || len(a.update.Records) > 0 ||
		slices.ContainsFunc(a.update.Sessions, func(s model.Session) bool { return len(s.Requests) > 0 })
}

func (d *dashboard) link(host string) *link {
	return d.links[slices.IndexFunc(d.links, func(l *link) bool { return l.Name == host })]
}

func (d *dashboard) receive(batch arrivalsMsg) tea.Cmd {
	var alerts []tea.Cmd
	for _, arrival := range batch {
		link := d.link(arrival.host)
		if link.live, link.lost = arrival.err == nil, arrival.err; !link.live {
			continue
		}
		d.apply(link, arrival.update)
		if alert := arrival.update.Alert; alert != nil {
			alerts = append(alerts, d.raise(link, *alert))
		}
	}
	return tea.Batch(alerts...)
}

func (d *dashboard) apply(link *link, update model.Update) {
	if skew := d.now.Sub(update.Now); link.Name != "" && !update.Now.IsZero() && (update.Reset || (skew-link.skew).Abs() > skewTolerance) {
		link.skew = skew
	}
	if update.Reset {
		d.reset(link)
	}
	for _, key := range update.Removed {
		d.rows.Remove(roster.ID{Host: link.Name, Session: key})
	}
	for _, session := range update.Sessions {
		d.rows.Put(link.row(session))
	}
	for _, record := range update.Records {
		d.recorded(link, record)
	}
}

func (d *dashboard) reset(link *link) {
	d.rows.RemoveIf(func(row *roster.Row) bool { return row.Host == link.Name })
	link.reached, link.hasHistory = true, false
	if d.cursor().row.Host == link.Name {
		d.guard.Restart(d.now)
	}
}

// row moves a session's times to our clock, so that waits on different hosts compare.
func (l *link) row(session model.Session) *roster.Row {
	session.Since, session.Heard = session.Since.Add(l.skew), session.Heard.Add(l.skew)
	for i := range session.Requests {
		session.Requests[i].Opened = session.Requests[i].Opened.Add(l.skew)
	}
	return &roster.Row{Host: l.Name, Session: session}
}

func (d *dashboard) raise(link *link, alert model.Alert) tea.Cmd {
	if link.Name != "" {
		alert.Title = link.Name + ": " + alert.Title
	}
	var sequence string
	if d.options.Notify {
		sequence = tty.Notification(alert, os.Getenv)
	}
	if d.options.Bell {
		sequence += tty.Bell
	}
	terminal := d.terminal
	return func() tea.Msg {
		_, _ = io.WriteString(terminal, sequence) // a terminal that has gone ends the program anyway
		return nil
	}
}
