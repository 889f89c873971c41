package view

import (
	"cmp"
	"strconv"

	"github.com/agenttui/agenttui/model"
)

// Session is the screen of a session: what it last said, and a box to reply in.
type Session struct {
	Row
	ID string
	// Shown names what a reply would answer.
	Shown string
}

// NewSession returns a row's screen. Its Shown differs for each count of replies, so no tap can send two.
func NewSession(row Row, replies int) Session {
	return Session{Row: row, ID: digest(row.sessionLink()), Shown: digest(row.sessionLink(), strconv.Itoa(row.PID), row.Message, strconv.Itoa(replies))}
}

// HTML draws the screen.
func (s Session) HTML() string { return render("session", s) }

// Said is the last message. An error is not Markdown.
func (s Session) Said() []node {
	if s.State == model.StateFailed {
		return plain(s.Message)
	}
	return markdown(s.Message)
}

// WhyNotReply is empty if the session can be sent a message.
func (s Session) WhyNotReply() string {
	if !s.Alive {
		return "Its process has exited."
	}
	return cmp.Or(s.Machine.Lost, s.Cannot.Send)
}
