// Package message has the dialogs that write a message to one session or to several, and that show a session's queue.
package message

import (
	"cmp"

	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// The bindings.
var (
	Binding = keymap.Binding{Name: "reply", Keys: []string{"r"}, Group: keymap.Sessions, Hint: "message", Help: "Send a message, now or when the turn ends"}
	Queue   = keymap.Binding{Name: "queue", Keys: []string{"Q"}, Group: keymap.Sessions, Hint: "queue", Help: "Edit or withdraw queued messages"}
)

// Action returns the action that writes a message to what a browser has selected or marked.
func Action(b *browser.Browser) screen.Action {
	if b.Selection.Several() {
		return actionOnSeveral(b)
	}
	row, off := b.Session()
	// A session that has its message needs the person no more, so the next request may come up.
	action := writing(b.Env, row.Ref(), func() { b.Selection.At.Chosen = false })
	action.Off = cmp.Or(off, action.Off)
	return action
}

// ActionOn returns the action that writes a message to one session.
func ActionOn(env *screen.Env, session rowset.ID) screen.Action {
	return writing(env, session, func() {})
}

func writing(env *screen.Env, session rowset.ID, delivered func()) screen.Action {
	messages := env.Store.Messages
	return screen.Action{
		Binding: Binding, Needs: keyguard.NoTyping,
		Off: cmp.Or(messages.WhyNot(session), screen.OffIf(messages.Draft(session).Sending, "The last message is still on its way")),
		Run: screen.Do(func() { write(env, recipientOf(env, session), delivered) }),
	}
}

// QueueAction returns the action that shows the queue of the session that a browser has selected.
func QueueAction(b *browser.Browser) screen.Action {
	row, off := b.Session()
	action := QueueActionOn(b.Env, row.Ref())
	action.Off = cmp.Or(b.WhyNotOne(), off, action.Off)
	return action
}

// QueueActionOn returns the action that shows one session's queue.
func QueueActionOn(env *screen.Env, session rowset.ID) screen.Action {
	row := env.Store.Rows.Find(session)
	return screen.Action{
		Binding: Queue, Needs: keyguard.NoTyping, Off: screen.OffIf(row == nil || len(row.Queued) == 0, "No message is queued for this session"),
		Run: screen.Do(func() { openQueue(env, recipientOf(env, session)) }),
	}
}

// recipient is the session that a dialog is about. It keeps its name if its row goes.
type recipient struct {
	id   rowset.ID
	name string
}

// recipientOf is for a session that has a row.
func recipientOf(env *screen.Env, session rowset.ID) recipient {
	return recipient{session, env.Store.Name(env.Store.Rows.Find(session))}
}
