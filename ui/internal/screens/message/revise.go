package message

import (
	"cmp"
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// revision is an edit of a message in a queue. One that can no longer be saved becomes the session's draft.
type revision struct {
	env *screen.Env
	to  recipient
	// original is the whole message, as it was when the box opened.
	original model.Message
	// safe says that the text has been saved or kept, and closed that the box has gone.
	saving, safe, closed bool
	err                  error
}

func revise(env *screen.Env, to recipient, original model.Message) {
	openBox(env, &revision{env: env, to: to, original: original}, original.Text)
}

// tooLate reports whether the agent may have the original by now, or it has been withdrawn.
func (r *revision) tooLate() bool {
	now, found := find(queueOf(r.env, r.to.id), r.original.ID)
	return !found || r.handedOver(now)
}

func (r *revision) handedOver(now model.Message) bool {
	return now.State == model.MessageUnconfirmed && r.original.State != model.MessageUnconfirmed
}

func (r *revision) status() status {
	s := status{title: "Edit the message to " + r.to.name, verb: "save", remark: "It stays " + string(r.original.State) + ".", sending: r.saving}
	switch s.off = whyNoChange(r.env, r.to.id); {
	case r.tooLate():
		s.verb, s.off = "make it a new message", ""
		s.warning = "The message was sent or withdrawn while you edited it. Your text is kept, as this session's draft"
	case r.err != nil:
		s.warning = changeFailure("Not saved", r.err)
	}
	return s
}

func (r *revision) left(text string) {
	r.closed = true
	if s := r.status(); !r.saving && text != r.original.Text && cmp.Or(s.off, s.warning) != "" {
		r.keep(text)
	}
}

func (r *revision) keep(text string) {
	if !r.safe {
		r.safe = true
		addToDraft(r.env, r.to.id, text)
		r.env.Notice.Warn("The edit was not saved, and is now the draft for " + r.to.name + ": press " + r.env.Keys.ToPress(Binding))
	}
}

func (r *revision) submit(text string, closeBox func()) tea.Cmd {
	if r.tooLate() {
		r.safe = true
		addToDraft(r.env, r.to.id, text)
		closeBox()
		write(r.env, r.to, func() {})
		return nil
	}
	client, key, id := r.env.Store.Machine(r.to.id.Machine).Client, r.to.id.Session, r.original.ID
	r.saving, r.err = true, nil
	return loop.Call(r.env.Loop, func(ctx context.Context) (model.Message, error) { return client.EditMessage(ctx, key, id, text) }, func(now model.Message, err error) tea.Cmd {
		switch r.saving, r.err = false, err; {
		case err == nil && r.handedOver(now):
			r.keep(text)
			closeBox()
		case err == nil:
			r.safe = true
			closeBox()
			r.env.Notice.Done("Saved the message to " + r.to.name)
		case r.closed:
			r.keep(text)
		}
		return nil
	})
}
