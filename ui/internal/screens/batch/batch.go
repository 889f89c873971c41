// Package batch is the one confirmation for acting on several rows or requests.
//
// What it will do is fixed as it opens. An item can drop out, but none can join.
package batch

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
)

// Setup says what is to be done, and to what.
type Setup struct {
	// Verb and Past name the action, as "Approve" and "Approved" do, and Noun is what one item is.
	Verb, Past, Noun string
	// Confirm is the binding that opened the dialog. Its key confirms, as enter does.
	Confirm keymap.Binding
	Items   []Item
	// WhyNot says why an item must be left out, given its row as it is now.
	WhyNot func(item *Item, now *rowset.Row) string
	// WhyNotRead is set for an approval, and is WhyNot for the whole of a request.
	// Each request must then be read, and shown in full, before it can be confirmed.
	WhyNotRead func(*model.Detail) string
	// Send acts on one item, and gives done what came of it.
	Send      func(item *Item, done func(error) tea.Cmd) tea.Cmd
	Confirmed func()
	// Note, if set, is a sentence above the items that says what will happen.
	Note string
	// Text, if set, is foreign text that every item gets. Its start is shown above them.
	Text string
	// Remark, if set, says more about an item that is in, before it is sent and after.
	Remark func(item *Item) string
	// Succeeded, if set, is called if no item failed. What it returns is added to the notice.
	Succeeded func() string
}

// Item is a row, or one of its requests, as it was when the confirmation opened.
type Item struct {
	Row     *rowset.Row
	Request *model.Request

	name string
	// out says why it is left out. It is never taken back.
	out  string
	read reading
	// err is why it was sent in vain.
	err error
}

// stage is how far a confirmation has got.
type stage int

const (
	readingRequests stage = iota
	asking
	sending
	reporting
)

type confirmation struct {
	dialog.Base
	setup Setup
	items []*Item
	stage stage
	// started says that the reading of the requests has begun, and closed that the dialog is off the screen.
	started, closed bool
	// groups are the items that were in once all had been read, and dropped counts those that have gone out since.
	groups  []group
	dropped int
	sheet   sheet
}

// New returns the confirmation.
func New(env *screen.Env, setup Setup) screen.Screen {
	c := &confirmation{Base: dialog.Over(env), setup: setup}
	if setup.Remark == nil {
		c.setup.Remark = func(*Item) string { return "" }
	}
	for i := range setup.Items {
		item := &setup.Items[i]
		item.name = page.NameOf(item.Row, env.Store.Rows.Qualifier(item.Row)).String()
		c.items = append(c.items, item)
	}
	slices.SortStableFunc(c.items, func(a, b *Item) int { return rowset.Compare(a.Row, b.Row) })
	c.check()
	return c
}

// included returns the items that are not left out.
func (c *confirmation) included() []*Item {
	return slices.DeleteFunc(slices.Clone(c.items), func(item *Item) bool { return item.out != "" })
}

// check leaves out the items that can no longer be acted on.
func (c *confirmation) check() {
	for _, item := range c.items {
		if item.out != "" {
			continue
		}
		if item.out = c.whyNot(item); item.out != "" && c.stage == asking {
			c.dropped++
		}
	}
}

func (c *confirmation) whyNot(item *Item) string {
	switch now := c.Env.Store.Rows.Find(item.Row.Ref()); {
	case now == nil:
		return "its row has gone"
	case !c.Env.Store.Live(now.Machine):
		return "the link to its bridge was lost"
	default:
		return c.setup.WhyNot(item, now)
	}
}

func (c *confirmation) Sync(bool) tea.Cmd {
	var reads tea.Cmd
	if !c.started {
		c.started, reads = true, c.readAll()
	}
	if c.stage <= asking {
		c.check()
	}
	return tea.Batch(c.Beneath.Sync(true), reads)
}

func (c *confirmation) close() {
	c.closed = true
	c.Env.Stack.Close(c)
}

func (c *confirmation) Actions() []screen.Action {
	cancel, moves := dialog.Cancel(c.close), screen.TextMoves(&c.sheet.view, c.sheet.clipped)
	confirm := c.confirmAction()
	enter := confirm
	enter.Binding = screen.Fixed("", "enter")
	if c.Env.Keys.Key(c.setup.Confirm) == "" {
		enter.Hint = confirm.Hint
	}
	if c.stage > asking {
		cancel.Hint = "close"
	}
	return append([]screen.Action{confirm, enter, cancel}, moves...)
}

// confirmAction confirms, or first turns to what an approval covers and the person has not been shown.
func (c *confirmation) confirmAction() screen.Action {
	action := screen.Action{Binding: screen.Hinted(c.setup.Confirm, ""), Needs: keyguard.TimeToRead, Run: c.sendAll}
	switch count := len(c.included()); {
	case c.stage == readingRequests:
		action.Off = "The requests are still being read"
	case c.stage > asking:
		action.Off = "It has been sent; esc closes this"
	case count == 0:
		action.Off = "Nothing is left to " + strings.ToLower(c.setup.Verb)
	case c.setup.WhyNotRead != nil && !c.sheet.allShown:
		action.Hint, action.Run = "read on", screen.Do(c.sheet.showNext)
	default:
		action.Hint = strings.ToLower(c.phrase(c.setup.Verb, count))
	}
	return action
}

// phrase puts a count of items after a verb, as in "Approve 9 requests" and "Mark 2 rows as seen".
func (c *confirmation) phrase(verb string, count int) string {
	verb, rest, _ := strings.Cut(verb, " ")
	return strings.TrimSpace(verb + " " + page.Count(count, c.setup.Noun) + " " + rest)
}

// sideBySide starts a call for each item, at most limit at a time, and runs
// finished after the last. start must have its call end with next.
func sideBySide(items []*Item, limit int, start func(item *Item, next func() tea.Cmd) tea.Cmd, finished func()) tea.Cmd {
	if len(items) == 0 {
		finished()
		return nil
	}
	first := items[:min(len(items), limit)]
	waiting, unfinished := items[len(first):], len(items)
	var next func() tea.Cmd
	next = func() tea.Cmd {
		if unfinished--; unfinished == 0 {
			finished()
		}
		if len(waiting) == 0 {
			return nil
		}
		item := waiting[0]
		waiting = waiting[1:]
		return start(item, next)
	}
	calls := make([]tea.Cmd, len(first))
	for i, item := range first {
		calls[i] = start(item, next)
	}
	return tea.Batch(calls...)
}
