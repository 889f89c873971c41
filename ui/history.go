package ui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

// historyLength is how many of each host's newest records the History view holds.
const historyLength = 1000

// fetchHistory loads history when it is first looked at, and never at start-up.
func (d *dashboard) fetchHistory() tea.Cmd {
	var fetches []tea.Cmd
	for _, link := range d.links {
		if d.view != viewHistory && link.historyFailed {
			link.hasHistory, link.historyFailed = false, false // the next look tries again
		}
		if d.view != viewHistory || !link.live || link.hasHistory {
			continue
		}
		link.hasHistory = true
		client := link.Client
		fetches = append(fetches, call(d, func(ctx context.Context) ([]model.Record, error) {
			return client.History(ctx, model.HistoryFilter{Last: historyLength})
		}, func(records []model.Record, err error) tea.Cmd {
			if link.historyFailed = err != nil; link.historyFailed {
				d.fail("Cannot read the history", err)
			}
			for _, record := range records {
				// A record that the watch has brought since is the fresher.
				if row := link.historyRow(record); d.rows.Find(row.Ref()) == nil {
					d.rows.Put(row)
				}
			}
			return nil
		}))
	}
	return tea.Batch(fetches...)
}

func (l *link) historyRow(record model.Record) *roster.Row {
	record.Time = record.Time.Add(l.skew)
	return roster.FromRecord(l.Name, record)
}

// recorded takes in a request's ending.
func (d *dashboard) recorded(link *link, record model.Record) {
	d.concluded(requestRef{link.Name, record.Request}, record)
	if !link.hasHistory {
		return
	}
	d.rows.Put(link.historyRow(record))
	if d.rows.Total(roster.History) > 2*historyLength*len(d.links) {
		d.rows.RemoveIf(func(row *roster.Row) bool { return row.Record != nil })
		for _, link := range d.links {
			link.hasHistory = false
		}
	}
}

// outcomeMark sets a person's denial apart from every other ending.
func (d *dashboard) outcomeMark(ending model.Ending) (sign string, ink paint.Ink) {
	switch {
	case ending.Outcome == model.Approved:
		return "✓", d.theme.Good
	case ending.Outcome == model.Denied && ending.Actor == model.ActorUser:
		return "✗", d.theme.Bad
	case ending.Outcome == model.Denied:
		return "!", d.theme.Urgent
	default:
		return "○", d.theme.Muted
	}
}
