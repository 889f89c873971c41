package model

import "time"

// MessageID names a message within its session.
type MessageID string

// MessageState says how far a message has come. Later releases may add states.
type MessageState string

// The states of a message.
const (
	// MessageQueued waits for the turn to end, and can be edited or withdrawn.
	MessageQueued MessageState = "queued"
	// MessageDelivered has reached the agent, and is on no row.
	MessageDelivered MessageState = "delivered"
	// MessageUnconfirmed was handed over, with no sign that the agent has it. It is never sent again unasked.
	MessageUnconfirmed MessageState = "unconfirmed"
	// MessageUndelivered did not reach the agent, and is not tried again unasked.
	MessageUndelivered MessageState = "undelivered"
)

// Message is text that an operator sends to a session. Pass its text
// through [Line] or [Text] before it reaches a terminal.
type Message struct {
	ID    MessageID    `json:"id"`
	State MessageState `json:"state"`
	Text  string       `json:"text"`
	// Partial says that Text is only the start, as it is on a row for a long message.
	Partial bool `json:"partial,omitempty"`
	// Reason says what the message waits for, or why it is unconfirmed or undelivered.
	Reason string `json:"reason,omitempty"`
	// Operator is who sent it.
	Operator
	Sent time.Time `json:"sent"`
}
