package message

import (
	"cmp"
	"context"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// queue is the dialog that lists the messages that a session's agent is not known to have.
// It stays open when the last has gone, or a key that was meant for it would reach the rows.
type queue struct {
	dialog.Base
	to       recipient
	messages []model.Message
	cursor   list.List
	// busy says that a call is under way. There is one at a time, so that no message is sent again twice.
	busy bool
}

func openQueue(env *screen.Env, to recipient) {
	env.Stack.Open(&queue{Base: dialog.Over(env), to: to, messages: queueOf(env, to.id)})
}

func queueOf(env *screen.Env, session rowset.ID) []model.Message {
	if row := env.Store.Rows.Find(session); row != nil {
		return row.Queued
	}
	return nil
}

func indexOf(messages []model.Message, id model.MessageID) int {
	return slices.IndexFunc(messages, func(message model.Message) bool { return message.ID == id })
}

func find(messages []model.Message, id model.MessageID) (model.Message, bool) {
	if at := indexOf(messages, id); at >= 0 {
		return messages[at], true
	}
	return model.Message{}, false
}

// whyNoChange says why a session's queue cannot be changed now, if it cannot.
func whyNoChange(env *screen.Env, session rowset.ID) string {
	return cmp.Or(screen.OffIf(!env.Store.Live(session.Machine), "The session's bridge is lost"), env.Store.WhyReadOnly(session.Machine))
}

// changeFailure puts the error of a change in words. refused begins them if it is sure that nothing changed.
func changeFailure(refused string, err error) string {
	if errors.Is(err, bridgeclient.ErrUnreachable) {
		return "The bridge did not answer, so that may or may not have been done"
	}
	return refused + ": " + err.Error()
}

// selected returns the message under the cursor, or the zero one.
func (q *queue) selected() model.Message {
	if len(q.messages) == 0 {
		return model.Message{}
	}
	return q.messages[q.cursor.At]
}

// Sync keeps the cursor on its message as others come and go.
func (q *queue) Sync(bool) tea.Cmd {
	now := queueOf(q.Env, q.to.id)
	if at := indexOf(now, q.selected().ID); at >= 0 {
		q.cursor.At = at
	}
	q.messages = now
	q.cursor.Move(0, len(now))
	return q.Base.Sync(true)
}

func (q *queue) Actions() []screen.Action {
	leave := dialog.Close(func() { q.Env.Stack.Close(q) })
	if len(q.messages) == 0 {
		return []screen.Action{leave}
	}
	message, busy := q.selected(), screen.OffIf(q.busy, "The bridge has yet to answer")
	off := cmp.Or(whyNoChange(q.Env, q.to.id), busy)
	resend := screen.Action{
		Binding: screen.Fixed("send again", "s"), Needs: keyguard.TimeToRead, Off: cmp.Or(q.Env.Store.Messages.WhyNot(q.to.id), busy), Run: q.resend,
	}
	if message.State == model.MessageQueued {
		resend.Hint, resend.Off = "", "That one is still queued, and goes by itself"
	}
	copying := q.Env.CopyAction("the message", message.Text)
	copying.Run = func() tea.Cmd {
		return q.withWhole(func(whole model.Message) tea.Cmd { return q.Env.CopyAction("the message", whole.Text).Run() })
	}
	move := func(by int) { q.cursor.Move(by, len(q.messages)) }
	return slices.Concat([]screen.Action{
		{Binding: screen.Fixed("edit", "e", "enter"), Needs: keyguard.NoTyping, Off: off, Run: q.edit},
		{Binding: screen.Fixed("withdraw", "x"), Needs: keyguard.TimeToRead, Off: off, Run: q.withdraw},
		resend, copying, leave,
		{Binding: screen.Down, Run: screen.Do(func() { move(1) })},
		{Binding: screen.Up, Run: screen.Do(func() { move(-1) })},
	}, dialog.Arrows(move))
}

func (q *queue) client() *bridgeclient.Client { return q.Env.Store.Machine(q.to.id.Machine).Client }

// withWhole runs then on the selected message, which it first reads if the row has only its start.
func (q *queue) withWhole(then func(model.Message) tea.Cmd) tea.Cmd {
	message, client, key := q.selected(), q.client(), q.to.id.Session
	if !message.Partial {
		return then(message)
	}
	q.busy = true
	return loop.Call(q.Env.Loop, func(ctx context.Context) ([]model.Message, error) { return client.Messages(ctx, key) }, func(all []model.Message, err error) tea.Cmd {
		q.busy = false
		switch whole, found := find(all, message.ID); {
		case err != nil:
			q.Env.Notice.Fail("Cannot read the whole message", err)
		case !found:
			q.Env.Notice.Warn("That message has left the queue")
		default:
			return then(whole)
		}
		return nil
	})
}

func (q *queue) edit() tea.Cmd {
	return q.withWhole(func(whole model.Message) tea.Cmd {
		if q.Env.Stack.Top() == q {
			revise(q.Env, q.to, whole)
		}
		return nil
	})
}

func (q *queue) withdraw() tea.Cmd {
	client, key, id := q.client(), q.to.id.Session, q.selected().ID
	q.busy = true
	return loop.Attempt(q.Env.Loop, func(ctx context.Context) error { return client.WithdrawMessage(ctx, key, id) }, func(err error) tea.Cmd {
		if q.busy = false; err != nil {
			q.Env.Notice.Warn(changeFailure("Not withdrawn", err))
		} else {
			q.Env.Notice.Done("Withdrew the message to " + q.to.name)
		}
		return nil
	})
}

func (q *queue) resend() tea.Cmd {
	client, key, id := q.client(), q.to.id.Session, q.selected().ID
	q.busy = true
	return loop.Call(q.Env.Loop, func(ctx context.Context) (model.Message, error) { return client.ResendMessage(ctx, key, id) }, func(message model.Message, err error) tea.Cmd {
		if q.busy = false; err != nil {
			q.Env.Notice.Warn(store.SendFailure(err))
		} else {
			q.Env.Store.Messages.Announce("the message", q.to.name, message)
		}
		return nil
	})
}

func (q *queue) View(f *screen.Frame, room screen.Area) []string {
	lines := q.Draw(f, room, func(l page.Layout) dialog.Form { return q.form(l, room.Height) })
	message := q.selected()
	f.Shown = screen.Shown{Row: q.to.id, Choice: string(message.ID) + " " + string(message.State)}
	f.Legible = room.Height >= paint.MinBoxHeight
	return lines
}

// form shows the start of each message, and more of the selected one.
func (q *queue) form(l page.Layout, height int) dialog.Form {
	form := dialog.Form{Title: "Messages to " + q.to.name}
	if len(q.messages) == 0 {
		form.Add(l.Item("", q.whyEmpty(), l.Muted))
	}
	for i, message := range q.messages {
		current, limit := i == q.cursor.At, 1
		if current {
			limit = max(height/3, 1)
		}
		age := page.Age(q.Env.Loop.Age(message.Sent.Add(q.Env.Store.Skew(q.to.id.Machine))))
		lines := []string{paint.Spread(page.Pointer(l.Theme, current)+l.MessageLabel(message), l.Muted.Paint(" "+age), l.Width)}
		lines = append(lines, excerpt(l, message.Reason, l.Muted, limit)...)
		form.Add(scroll.Lines(append(lines, excerpt(l, page.MessageText(message), "", limit)...)...))
		if current {
			form.Focus()
		}
	}
	return form
}

func (q *queue) whyEmpty() string {
	if q.Env.Store.Rows.Find(q.to.id) == nil {
		return "The session's row has gone."
	}
	return "No message is left in the queue."
}

// excerpt returns at most limit indented lines of foreign text, and marks where it is cut.
func excerpt(l page.Layout, text string, ink paint.Ink, limit int) []string {
	lines, cut := l.Item("    ", text, ink).Head(limit)
	if last := len(lines) - 1; cut {
		lines[last] = paint.Clip(lines[last], l.Width-2) + l.Muted.Paint(" …")
	}
	return lines
}
