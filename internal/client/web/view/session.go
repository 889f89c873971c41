package view

import (
	"cmp"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/model"
)

// Session is the screen of a session: what it last said, and a box to reply in.
type Session struct {
	row Row
	// Shown names what a reply would answer.
	Shown string
}

// NewSession returns a row's screen. Its Shown differs for each count of replies, so no tap can send two.
func NewSession(row Row, replies int) Session {
	return Session{row: row, Shown: digest(row.sessionLink(), strconv.Itoa(row.PID), row.Message, strconv.Itoa(replies))}
}

// HTML draws the screen.
func (s Session) HTML() string {
	row, id := s.row, digest(s.row.sessionLink())
	said := markdown
	if row.State == model.StateFailed { // its message is an error, and not Markdown
		said = plain
	}
	whyNot := cmp.Or(row.Machine.Lost, row.Cannot.Send)
	if !row.Alive {
		whyNot = "Its process has exited."
	}
	return screen(id, s.Shown, g.Group{
		heading(row, string(row.State), row.status()),
		paragraph("trouble", row.Reason),
		g.If(len(row.Requests) > 0, h.Ul(h.Class("rows"), g.Map(row.Requests, s.request))),
		g.If(len(row.Requests) == 0 && row.Message == "" && row.Summary != "", h.Pre(line(row.Summary))),
		h.Div(h.ID(digest(row.Message)), h.Class("subject prose"), said(row.Message)),
		g.Map(row.Queued, queued),
	}, paragraph("muted", whyNot), textBox(id, "Reply"), buttons(button("reply", whyNot, h.Class("main"), g.Text("Send"))))
}

func (s Session) request(request model.Request) g.Node {
	return h.Li(h.A(h.Href(s.row.requestLink(request.ID)), colour(request.Kind),
		h.Span(h.Class("summary"), g.If(request.Subagent != "", h.B(line(request.Subagent+" "))), line(request.Summary)),
		g.Map(request.Warnings.List(), rowWarning)))
}

func queued(message model.Message) g.Node {
	return h.P(h.Class("queued"),
		h.Small(line("Message "+message.State), g.If(message.Reason != "", line(": "+message.Reason))),
		text(message.Text), g.If(message.Partial, g.Text("…")))
}
