package queue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// The limits, for one session and one message.
const (
	MaxMessages  = 20
	MaxTextBytes = 64 << 10
	// startBytes is how much of a text goes with a row.
	startBytes = 200
)

// Message is a message as it is stored.
type Message struct {
	model.Message
	// To is the process that the session's row followed when the message was sent.
	To model.Process `json:"to"`
	// Delivery names the attempt that has taken the message. Once set, no other can take it unasked.
	Delivery string `json:"delivery,omitempty"`
}

// IsWaiting reports whether a delivery may take the message.
func (m Message) IsWaiting() bool { return m.State == model.MessageQueued && m.Delivery == "" }

// IsOnItsWay reports whether a delivery has taken the message, and has not ended.
func (m Message) IsOnItsWay() bool { return m.State == model.MessageQueued && m.Delivery != "" }

// IsCommand reports whether an agent would run the message itself, were it typed. A script's is never typed bare.
func (m Message) IsCommand() bool {
	text := strings.TrimSpace(m.Text)
	return m.Actor == model.ActorUser && (strings.HasPrefix(text, "/") || strings.HasPrefix(text, "!"))
}

// Start returns a message with no more of its text than a row carries.
func Start(message model.Message) model.Message {
	if len(message.Text) > startBytes {
		message.Text, message.Partial = strings.ToValidUTF8(message.Text[:startBytes], ""), true
	}
	return message
}

// List is a session's messages, oldest first.
type List []Message

// Find returns the message with this id, or nil.
func (l List) Find(id model.MessageID) *Message {
	if at := slices.IndexFunc(l, func(m Message) bool { return m.ID == id }); at >= 0 {
		return &l[at]
	}
	return nil
}

// Text joins the messages' texts.
func (l List) Text() string {
	texts := make([]string, len(l))
	for i, message := range l {
		texts[i] = message.Text
	}
	return strings.Join(texts, "\n\n")
}

// Next returns the oldest waiting messages that can go as one: they have one kind
// of sender, a command goes alone, and fits accepts them. None overtakes another.
func (l List) Next(fits func(List) bool) List {
	var next List
	for _, message := range l {
		if !message.IsWaiting() {
			continue
		}
		goesAlone := len(next) > 0 && (message.Actor != next[0].Actor || message.IsCommand() || next[0].IsCommand())
		if goesAlone || !fits(append(next, message)) {
			break
		}
		next = append(next, message)
	}
	return next
}

// Edit replaces a message's text. The editor becomes its sender, so that a script cannot write in the user's name.
func (l List) Edit(id model.MessageID, text string, by model.Operator) error {
	message, err := l.changeable(id)
	if err == nil {
		// A late receipt would be for the text that it had.
		message.Text, message.Operator, message.Delivery = text, by, ""
	}
	return err
}

// Withdraw removes a message.
func (l *List) Withdraw(id model.MessageID) error {
	_, err := l.changeable(id)
	if err == nil {
		*l = slices.DeleteFunc(*l, func(m Message) bool { return m.ID == id })
	}
	return err
}

// Resend has an unconfirmed or undelivered message wait again. It is the user's only if the user both wrote and resends it.
func (l List) Resend(id model.MessageID, to model.Process, by model.Operator) error {
	message, err := l.changeable(id)
	if err != nil {
		return err
	}
	if message.IsWaiting() {
		return refusedError{model.ErrConflict, "the message is still queued"}
	}
	message.State, message.Reason, message.Delivery, message.To = model.MessageQueued, "", "", to
	if by.Actor != model.ActorUser {
		message.Operator = by
	}
	return nil
}

func (l List) changeable(id model.MessageID) (*Message, error) {
	switch message := l.Find(id); {
	case message == nil:
		return nil, refusedError{model.ErrNotFound, fmt.Sprintf("the session has no message %q; it may have been delivered or withdrawn", id)}
	case message.IsOnItsWay():
		return nil, refusedError{model.ErrConflict, "the message is being delivered"}
	default:
		return message, nil
	}
}

// refusedError is one of the model's kinds of error, in words of its own.
type refusedError struct {
	kind error
	text string
}

func (e refusedError) Error() string { return e.text }
func (e refusedError) Unwrap() error { return e.kind }
