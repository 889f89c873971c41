package store

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Messages sends messages to sessions, and keeps those that are still being written.
type Messages struct {
	store  *Store
	drafts map[rowset.ID]MessageDraft
}

// MessageDraft is a message that no bridge has taken. The zero value is none.
type MessageDraft struct {
	Text    string
	Sending bool
	// Err is why the last attempt to send it failed, if it did.
	Err error
}

// Draft returns a session's draft. That of the zero id is the one for several sessions.
func (m *Messages) Draft(session rowset.ID) MessageDraft { return m.drafts[session] }

// Drafts yields every draft, in no order.
func (m *Messages) Drafts() iter.Seq2[rowset.ID, MessageDraft] { return maps.All(m.drafts) }

// Keep replaces a session's draft. It outlasts the row, which may come back when the session is resumed.
func (m *Messages) Keep(session rowset.ID, draft MessageDraft) {
	if m.drafts[session] = draft; draft.Text == "" {
		delete(m.drafts, session)
	}
}

// WhyNot says why a session cannot be given a message now, if it cannot.
func (m *Messages) WhyNot(session rowset.ID) string {
	switch row, readOnly := m.store.Rows.Find(session), m.store.WhyReadOnly(session.Machine); {
	case !m.store.Live(session.Machine):
		return "The session's bridge is lost"
	case readOnly != "":
		return readOnly
	case row != nil && row.State == model.StateQuarantined:
		return "The session is in quarantine"
	case row == nil || row.State == model.StateOrphan || row.PID != 0 && !row.Alive:
		return "The session has exited"
	case !m.store.Lacks(session.Machine, bridgeclient.FeatureMessages):
		return row.Cannot.Send
	case !atPrompt(row):
		return "The session's bridge is too old to queue a message, so it takes one only once its turn has ended"
	case !hasOwnPane(row):
		return "A message needs a pane that is verified as the agent's own terminal"
	default:
		return ""
	}
}

func atPrompt(row *rowset.Row) bool { return row.Finished() || row.State == model.StateIdle }

func hasOwnPane(row *rowset.Row) bool {
	return row.Pane != nil && row.Pane.Source == model.SourceTerminal
}

func isQueued(message model.Message) bool { return message.State == model.MessageQueued }

// Timing is when a message would reach its agent.
type Timing struct {
	Queues bool
	// Verb is for the key that sends it, and Words is a sentence.
	Verb, Words string
}

// Timing tells from a session's row what would become of a message. The bridge has the last word.
func (m *Messages) Timing(session rowset.ID) Timing {
	switch row := m.store.Rows.Find(session); {
	case row != nil && slices.ContainsFunc(row.Queued, isQueued):
		return Timing{true, "queue", "It goes after what is already queued."}
	case row == nil || atPrompt(row) && hasOwnPane(row):
		return Timing{Verb: "send", Words: "It goes now."}
	case atPrompt(row):
		return Timing{true, "queue", "It goes when the next turn ends: there is no verified pane to type it in."}
	default:
		return Timing{true, "queue", "It goes when the turn ends."}
	}
}

// Send gives a session a message, once. An older bridge, which has no queue, types it or refuses.
func (m *Messages) Send(session rowset.ID, text string, done func(model.Message, error) tea.Cmd) tea.Cmd {
	link := m.store.link(session.Machine)
	client, older := link.Client, link.lacks(bridgeclient.FeatureMessages)
	return loop.Call(m.store.loop, func(ctx context.Context) (model.Message, error) {
		if !older { // or it has yet to describe itself
			if message, err := client.Send(ctx, session.Session, text); !bridgeclient.HasCode(err, bridgeclient.CodeUnknownRoute) {
				return message, err
			}
		}
		return model.Message{State: model.MessageDelivered}, client.Reply(ctx, session.Session, text)
	}, done)
}

// Announce says what has become of a message that a bridge took. what names it, as "the message" does, and name its session.
func (m *Messages) Announce(what, name string, message model.Message) {
	switch n := m.store.notice; message.State {
	case model.MessageDelivered:
		n.Done("Sent " + what + " to " + name)
	case model.MessageQueued:
		n.Done("Queued " + what + " for " + name)
	case model.MessageUndelivered:
		n.Warn("Could not deliver " + what + " to " + name + ": " + cmp.Or(message.Reason, "see its queue"))
	default:
		n.Warn(name + " may not have " + what + ": " + cmp.Or(message.Reason, "see its queue"))
	}
}

// SendFailure puts an error of [Messages.Send] in words, or nil in none. Only a refusal is sure to have sent nothing.
func SendFailure(err error) string {
	if err == nil {
		return ""
	}
	if _, refused := errors.AsType[*bridgeclient.Error](err); refused {
		return "Not sent: " + err.Error()
	}
	return "The last message may have arrived, but the bridge did not answer. Check the conversation and the queue before you send again"
}
