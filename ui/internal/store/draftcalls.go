package store

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
)

// Send gives the session, which is called name, a message that is made of some comments. Only
// if the bridge takes that does it take them out of the draft, and call sent.
func (d *Draft) Send(name, text string, comments []model.Comment, sent func()) tea.Cmd {
	d.sending, d.sendErr = true, nil
	return d.store.Messages.Send(d.session, text, func(message model.Message, err error) tea.Cmd {
		if d.sending, d.sendErr = false, err; err != nil {
			d.store.notice.Fail("Sending the comments failed", err)
			return nil
		}
		for _, c := range comments {
			d.Remove(c.ID)
		}
		d.store.Messages.Announce(page.Count(len(comments), "comment"), name, message)
		sent()
		return nil
	})
}

// Sending reports whether comments are on their way to the agent.
func (d *Draft) Sending() bool { return d.sending }

// SendError is why the last [Draft.Send] failed, if it did.
func (d *Draft) SendError() error { return d.sendErr }

// sync starts the next call, if one is due. There is one at a time, so that changes arrive in order.
func (d *Draft) sync() tea.Cmd {
	link := d.store.link(d.session.Machine)
	if d.reconnection.Happened(d.store, d.session.Machine) {
		d.Refresh()
	}
	client, key := link.Client, d.session.Session
	switch next := d.nextEdit(); {
	case !link.live:
		for ; next != nil; next = d.nextEdit() {
			d.fail(next)
		}
		return nil
	case d.busy:
		return nil
	case next != nil:
		change := next.change
		return d.call(func(ctx context.Context) (model.Review, error) { return client.ChangeReview(ctx, key, change) }, func(err error) { d.written(next, err) })
	case d.due && !link.lacks(bridgeclient.FeatureWork):
		d.due = false
		return d.call(func(ctx context.Context) (model.Review, error) { return client.Review(ctx, key) }, func(err error) {
			if err != nil && d.open {
				d.store.notice.Fail("Cannot read the comments", err)
			}
		})
	default:
		return nil
	}
}

// nextEdit returns the oldest change that has not failed, or nil.
func (d *Draft) nextEdit() *edit {
	if at := slices.IndexFunc(d.edits, func(e *edit) bool { return !e.failed }); at >= 0 {
		return d.edits[at]
	}
	return nil
}

func (d *Draft) written(e *edit, err error) {
	if err == nil {
		d.drop(e)
	} else if d.fail(e); e.failed {
		d.store.notice.Fail("Not saved, but kept while this dashboard runs", err)
	}
}

// fail keeps a change for another try. A look is not worth one: without it, the next look only shows more.
func (d *Draft) fail(e *edit) {
	if e.failed = e.change.Look == ""; !e.failed {
		d.drop(e)
	}
	d.revision++
}

func (d *Draft) drop(e *edit) {
	d.edits = slices.DeleteFunc(d.edits, func(other *edit) bool { return other == e })
}

func (d *Draft) call(do func(context.Context) (model.Review, error), done func(error)) tea.Cmd {
	d.busy = true
	return loop.Call(d.store.loop, do, func(got model.Review, err error) tea.Cmd {
		if err == nil {
			d.saved = got
		}
		done(err)
		d.busy = false
		d.revision++
		return nil
	})
}
