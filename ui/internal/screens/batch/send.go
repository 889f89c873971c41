package batch

import (
	"errors"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
)

// sendsAtOnce lets the journal commit many answers as one group, and bounds the connections that takes.
const sendsAtOnce = 32

func (c *confirmation) sendAll() tea.Cmd {
	c.stage = sending
	c.setup.Confirmed()
	return sideBySide(c.included(), sendsAtOnce, c.sendOne, c.report)
}

// sendOne checks an item once more, since it may have waited for its turn behind a slow disk or link.
func (c *confirmation) sendOne(item *Item, next func() tea.Cmd) tea.Cmd {
	if why := c.whyNot(item); why != "" {
		item.err = errors.New(why)
		return next()
	}
	return c.setup.Send(item, func(err error) tea.Cmd {
		item.err = err
		return next()
	})
}

// results are the items that were sent, by what came of them. An unconfirmed one lost its connection, and may have arrived.
type results struct{ done, failed, unconfirmed []*Item }

func (c *confirmation) results() (r results) {
	for _, item := range c.included() {
		switch {
		case item.err == nil:
			r.done = append(r.done, item)
		case errors.Is(item.err, bridgeclient.ErrUnreachable):
			r.unconfirmed = append(r.unconfirmed, item)
		default:
			r.failed = append(r.failed, item)
		}
	}
	return r
}

// report closes the dialog if all went well. Otherwise it stays, to say what became of each item.
func (c *confirmation) report() {
	c.stage = reporting
	r := c.results()
	words := c.phrase(c.setup.Past, len(r.done))
	switch left := len(c.items) - len(c.included()); {
	case len(r.failed)+len(r.unconfirmed) == 0:
		if c.setup.Succeeded != nil {
			words += c.setup.Succeeded()
		}
		if left > 0 {
			words += fmt.Sprintf("; %d left out", left)
		}
		c.Env.Notice.Done("✓ " + words)
		c.close()
	case c.closed:
		c.Env.Notice.Warn(words + named(". Not "+strings.ToLower(c.setup.Past), r.failed) + named(". Unconfirmed", r.unconfirmed))
	}
}

func named(heading string, items []*Item) string {
	if len(items) == 0 {
		return ""
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.name
	}
	return heading + ": " + strings.Join(names, ", ")
}
