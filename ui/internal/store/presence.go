package store

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/ui/internal/loop"
)

// presenceInterval is the least time between two reports of a key to one bridge.
const presenceInterval = time.Second

// ReportPresence tells each bridge that the person has just pressed a key or clicked.
func (c *Connections) ReportPresence() tea.Cmd {
	var calls []tea.Cmd
	now := c.store.loop.Now()
	for _, l := range c.store.links {
		takesIt := l.live && l.info != nil && l.info.ReadOnly == "" && l.info.Features.Has(bridgeclient.FeaturePresence)
		if !takesIt || now.Sub(l.presenceReported) < presenceInterval {
			continue
		}
		l.presenceReported = now
		// One that is lost costs only an alert that the person did not need.
		calls = append(calls, loop.Attempt(c.store.loop, l.Client.ReportPresence, func(error) tea.Cmd { return nil }))
	}
	return tea.Batch(calls...)
}
