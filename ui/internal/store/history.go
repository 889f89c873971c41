package store

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// historyLength is how many of each machine's newest records are loaded.
const historyLength = 1000

// historyLoad is one reading of a machine's records.
type historyLoad struct {
	failed bool
	// fresher are the records that the watch has brought while the load was under way.
	fresher map[model.RequestID]bool
}

// History fills the section of ended requests. It loads nothing until a screen asks.
type History struct {
	store        *Store
	withoutRules bool
}

// WithoutRules reports whether what rules decided is left out.
func (h *History) WithoutRules() bool { return h.withoutRules }

// ToggleRules hides or shows what rules decided. The records are read again, so that hiding reaches further back.
func (h *History) ToggleRules() {
	h.withoutRules = !h.withoutRules
	h.store.rows.RemoveIf(func(row *rowset.Row) bool { return row.Record != nil && h.hides(row.Record) })
	for _, link := range h.store.links {
		link.history = nil
	}
}

func (h *History) hides(record *model.Record) bool {
	return h.withoutRules && record.Actor == model.ActorRule
}

// Load asks each machine whose records are missing or out of date.
func (h *History) Load() tea.Cmd {
	var loads []tea.Cmd
	for _, link := range h.store.links {
		if link.live && link.history == nil {
			loads = append(loads, h.load(link))
		}
	}
	return tea.Batch(loads...)
}

// Retry lets the next [History.Load] ask the machines that failed.
func (h *History) Retry() {
	for _, link := range h.store.links {
		if load := link.history; load != nil && load.failed {
			link.history = nil
		}
	}
}

func (h *History) load(l *link) tea.Cmd {
	load, client := &historyLoad{fresher: map[model.RequestID]bool{}}, l.Client
	l.history = load
	filter := model.HistoryFilter{Last: historyLength, WithoutRules: h.withoutRules && !l.lacks(bridgeclient.FeatureRules)}
	return loop.Call(h.store.loop, func(ctx context.Context) ([]model.Record, error) {
		return client.History(ctx, filter)
	}, func(records []model.Record, err error) tea.Cmd {
		if h.store.link(l.Name).history != load {
			return nil
		}
		if load.failed = err != nil; load.failed {
			h.store.notice.Fail("Cannot read the history", err)
		}
		for _, record := range records {
			if !load.fresher[record.Request] {
				h.put(l, record)
			}
		}
		load.fresher = nil
		return nil
	})
}

func (h *History) put(l *link, record model.Record) {
	record.Time = record.Time.Add(l.skew)
	h.store.rows.Put(rowset.FromRecord(l.Name, record))
}

// add takes in a record from the watch, and starts afresh when there are too many.
func (h *History) add(l *link, record model.Record) {
	load := l.history
	if load == nil || h.hides(&record) {
		return
	}
	if load.fresher != nil {
		load.fresher[record.Request] = true
	}
	h.put(l, record)
	if h.store.rows.Total(rowset.History) > 2*historyLength*len(h.store.links) {
		h.store.rows.RemoveIf(func(row *rowset.Row) bool { return row.Record != nil })
		for _, link := range h.store.links {
			link.history = nil
		}
	}
}
