package message

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// toOne is a new message for one session. Until a bridge takes it, it is that session's draft.
type toOne struct {
	messages  *store.Messages
	env       *screen.Env
	to        recipient
	delivered func()
	closed    bool
}

func write(env *screen.Env, to recipient, delivered func()) {
	messages := env.Store.Messages
	openBox(env, &toOne{messages: messages, env: env, to: to, delivered: delivered}, messages.Draft(to.id).Text)
}

func addToDraft(env *screen.Env, session rowset.ID, text string) {
	draft := env.Store.Messages.Draft(session)
	if draft.Text != "" {
		draft.Text += "\n\n"
	}
	draft.Text += text
	env.Store.Messages.Keep(session, draft)
}

func (p *toOne) status() status {
	draft, timing := p.messages.Draft(p.to.id), p.messages.Timing(p.to.id)
	return status{
		title: "Message to " + p.to.name, verb: timing.Verb, remark: timing.Words,
		off: p.messages.WhyNot(p.to.id), warning: store.SendFailure(draft.Err), sending: draft.Sending,
	}
}

func (p *toOne) left(text string) {
	p.closed = true
	if draft := p.messages.Draft(p.to.id); !draft.Sending {
		draft.Text = text
		p.messages.Keep(p.to.id, draft)
	}
}

func (p *toOne) submit(text string, closeBox func()) tea.Cmd {
	p.messages.Keep(p.to.id, store.MessageDraft{Text: text, Sending: true})
	return p.messages.Send(p.to.id, text, func(message model.Message, err error) tea.Cmd {
		kept := p.messages.Draft(p.to.id).Text
		if err != nil {
			p.messages.Keep(p.to.id, store.MessageDraft{Text: kept, Err: err})
			if p.closed { // an open box says so itself
				p.env.Notice.Warn(p.to.name + ": " + store.SendFailure(err) + ". The text is kept")
			}
			return nil
		}
		closeBox()
		// An edit that came too late may have been added meanwhile.
		p.messages.Keep(p.to.id, store.MessageDraft{Text: strings.TrimSpace(strings.TrimPrefix(kept, text))})
		if p.messages.Announce("the message", p.to.name, message); message.State == model.MessageDelivered {
			p.delivered()
		}
		return nil
	})
}
