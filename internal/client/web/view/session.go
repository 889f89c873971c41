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
	link := row.sessionLink()
	return Session{Row: row, ID: digest(link), Shown: digest(link, strconv.Itoa(row.PID), row.Message, strconv.Itoa(replies))}
}

// HTML draws the screen.
func (s Session) HTML() string {
	read := markdown
	if s.State == model.StateFailed { // its message is an error, and not Markdown
		read = plain
	}
	return render("session", struct {
		Session
		SaidID string
		Said   []node
	}{s, digest(s.Message), read(s.Message)})
}

// WhyNotReply is empty if the session can be sent a message.
func (s Session) WhyNotReply() string {
	if !s.Alive {
		return "Its process has exited."
	}
	return cmp.Or(s.Machine.Lost, s.Cannot.Send)
}
