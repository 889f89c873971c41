package view

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/model"
)

// Request is the screen of an open request. Only its Row may be replaced.
type Request struct {
	Row     Row
	Request model.Request
	// Shown names all that an answer would be about.
	Shown     string
	Questions []model.Question
	// Unknown says that only its payload can tell what it asks.
	Unknown bool

	// body is HTML, and partial says that the request is too long for it.
	body            string
	partial, warned bool
}

// NewRequest draws the body of a request once, since it may be long.
func NewRequest(row Row, request model.Request, detail model.Detail) *Request {
	content, room := detail.Content.Readable(), newBudget()
	r := &Request{Row: row, Request: request, warned: len(detail.Warnings) > 0}
	folder := cmp.Or(request.Cwd, content.Cwd, row.Cwd)
	warnings := drawAll(room, detail.Warnings, func(_ int, words string) g.Node { return h.P(h.Class("warning"), warning(room.take(words))) })
	place := where(folder, row.Cwd, room)
	// A later release's kind may have parts that this one would not show.
	if r.Unknown = !slices.Contains([]model.Kind{model.KindApproval, model.KindQuestion, model.KindPlan}, content.Kind); r.Unknown {
		r.body = render(warnings, place, unknown(detail.Payload, room))
	} else {
		r.Questions = content.Questions
		r.body = render(warnings, known(detail, folder, room), g.If(len(r.Questions) == 0, place), end())
	}
	r.Shown, r.partial = digest(row.requestLink(request.ID), r.body), room.spent
	return r
}

// HTML draws the screen.
func (r *Request) HTML() string {
	id, shown := digest(r.Row.requestLink(r.Request.ID)), r.Shown
	if r.whyNotDeny() != "" {
		shown = ""
	}
	asks, reason, deny, approve := r.Request.Tool, "Reason, if you deny", "Deny", "Approve"
	switch {
	case r.Unknown:
		asks = model.UnknownRequest
	case len(r.Questions) > 0:
		asks, approve = "Question", "Answer"
	case r.Request.Kind == model.KindPlan:
		asks, reason, deny = "Plan", "Feedback, if you send it back", "Send back"
	}
	return screen(id, shown, g.Group{
		heading(r.Row, string(r.Request.Kind), asks),
		g.If(r.Request.Subagent != "", h.P(h.Class("muted"), line("Asked by the subagent "+r.Request.Subagent))),
		h.Div(h.ID(r.Shown), h.Class("subject"), g.Raw(r.body)),
	}, paragraph("muted", r.WhyNotApprove()), textBox(id, reason), buttons(
		button("deny", r.whyNotDeny(), g.Text(deny)),
		// The script's guard chooses which label shows.
		button("approve", r.WhyNotApprove(), h.Class("main"), g.If(r.warned, g.Attr("data-warned")),
			h.Span(h.Class("if-unread"), g.Text("Read on "), h.Span(h.Aria("hidden", "true"), g.Text("↓"))),
			h.Span(h.Class("if-ready"), g.Text(approve)),
			h.Span(h.Class("if-warned"), g.Text("Approve anyway")))))
}

// whyNotDeny is empty if the request can be denied. One whose process has died still can.
func (r *Request) whyNotDeny() string {
	if r.Request.Orphaned {
		return r.Row.Machine.Lost
	}
	return cmp.Or(r.Row.Machine.Lost, r.whyBlocked())
}

// WhyNotApprove is empty if the request can be approved.
func (r *Request) WhyNotApprove() string {
	why := cmp.Or(r.Row.Machine.Lost, r.whyBlocked())
	if why == "" && r.partial {
		return "This is too long to show whole, so approve it at the desk."
	}
	return why
}

func (r *Request) whyBlocked() string {
	if r.Request.Answerable {
		return ""
	}
	return "Not from here: " + cmp.Or(r.Request.Blocked, "answer it in its pane") + "."
}
