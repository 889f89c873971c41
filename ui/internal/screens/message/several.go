package message

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/batch"
	"github.com/agenttui/agenttui/ui/internal/store"
)

func actionOnSeveral(b *browser.Browser) screen.Action {
	messages := b.Env.Store.Messages
	takes := func(row *rowset.Row) bool { return messages.WhyNot(row.Ref()) == "" }
	action := b.OnSeveral(Binding, takes, "None of these sessions takes a message", func() {
		p := &toSeveral{env: b.Env, rows: slices.Collect(b.Selection.SeveralRows()), confirmed: b.SeveralDone, taken: map[rowset.ID]model.Message{}}
		openBox(b.Env, p, messages.Draft(rowset.ID{}).Text)
	})
	action.Needs, action.Target = keyguard.NoTyping, nil // it only opens a box, which must have the letters that follow
	return action
}

// toSeveral is one message for the rows that were marked or folded when its box opened. It stays a draft until all of them have it.
type toSeveral struct {
	env       *screen.Env
	rows      []*rowset.Row
	confirmed func()
	// taken has what the bridges made of it.
	taken map[rowset.ID]model.Message
}

func (p *toSeveral) status() status {
	var now, queued int
	for _, row := range p.rows {
		switch messages := p.env.Store.Messages; {
		case messages.WhyNot(row.Ref()) != "":
		case messages.Timing(row.Ref()).Queues:
			queued++
		default:
			now++
		}
	}
	return status{
		title: "Message to " + page.Count(now+queued, "session"), verb: "see who gets it",
		remark: tally{{now, "now"}, {queued, "when the turn ends"}, {len(p.rows) - now - queued, "left out"}}.String(),
		off:    screen.OffIf(now+queued == 0, "None of these sessions takes a message any more"),
	}
}

func (p *toSeveral) left(text string) {
	p.env.Store.Messages.Keep(rowset.ID{}, store.MessageDraft{Text: text})
}

func (p *toSeveral) submit(text string, closeBox func()) tea.Cmd {
	closeBox()
	messages, items := p.env.Store.Messages, make([]batch.Item, len(p.rows))
	for i, row := range p.rows {
		items[i].Row = cmp.Or(p.env.Store.Rows.Find(row.Ref()), row)
	}
	p.env.Stack.Open(batch.New(p.env, batch.Setup{
		Verb: "Message", Past: "Messaged", Noun: "session", Confirm: screen.Fixed("", "enter"), Items: items, Text: text,
		Confirmed: p.confirmed, Remark: p.remark,
		WhyNot:    func(_ *batch.Item, now *rowset.Row) string { return messages.WhyNot(now.Ref()) },
		Send:      func(item *batch.Item, done func(error) tea.Cmd) tea.Cmd { return p.send(item.Row.Ref(), text, done) },
		Succeeded: func() string { return p.succeeded(text) },
	}))
	return nil
}

func (p *toSeveral) send(session rowset.ID, text string, done func(error) tea.Cmd) tea.Cmd {
	return p.env.Store.Messages.Send(session, text, func(message model.Message, err error) tea.Cmd {
		if p.taken[session] = message; err == nil && message.State == model.MessageUndelivered {
			err = errors.New(paint.Dotted(string(message.State), message.Reason))
		}
		return done(err)
	})
}

// remark tells of a session that does not get the message at once.
func (p *toSeveral) remark(item *batch.Item) string {
	message, sent := p.taken[item.Row.Ref()]
	switch timing := p.env.Store.Messages.Timing(item.Row.Ref()); {
	case sent && message.State != model.MessageDelivered:
		return paint.Dotted(string(message.State), message.Reason)
	case !sent && timing.Queues:
		return timing.Words
	default:
		return ""
	}
}

func (p *toSeveral) succeeded(text string) string {
	if strings.TrimSpace(p.env.Store.Messages.Draft(rowset.ID{}).Text) == text { // or another has been begun
		p.left("")
	}
	counts := map[model.MessageState]int{}
	for _, message := range p.taken {
		counts[message.State]++
	}
	sent, queued := counts[model.MessageDelivered], counts[model.MessageQueued]
	return ": " + tally{{sent, "sent"}, {queued, "queued"}, {len(p.taken) - sent - queued, "unconfirmed"}}.String()
}

// tally is some counts, each with its words. Those of zero are not told.
type tally []struct {
	count int
	words string
}

func (t tally) String() string {
	var parts []string
	for _, entry := range t {
		if entry.count > 0 {
			parts = append(parts, fmt.Sprint(entry.count, " ", entry.words))
		}
	}
	return strings.Join(parts, ", ")
}
