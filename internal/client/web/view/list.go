package view

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/model"
)

// maxListed bounds a section, since the whole list is sent again when a row changes.
const maxListed = 100

// List draws Needs attention and Working.
func (b Board) List(now time.Time) string {
	noneWaits, noneWorks := "Nothing is waiting for you.", "No agent is at work."
	if slices.ContainsFunc(b.Machines, func(m Machine) bool { return !m.Live() }) {
		noneWaits, noneWorks = "None that is known.", "None that is known."
	}
	var attention, working []Row
	for _, row := range b.Rows {
		if needsAttention(row) {
			attention = append(attention, row)
		} else if row.Section == model.SectionWorking {
			working = append(working, row)
		}
	}
	return render(h.Div(h.ID("list"), h.Class("screen"),
		title(h.Class("unseen"), g.Text("Sessions")),
		troubles(b.Machines),
		section("attention", "Needs attention", noneWaits, attention, now),
		section("working", "Working", noneWorks, working, now),
		notice()))
}

func section(id, name, ifEmpty string, rows []Row, now time.Time) g.Node {
	listed := rows[:min(len(rows), maxListed)]
	return h.Section(h.ID(id), h.Aria("labelledby", id+"-title"),
		h.H2(h.ID(id+"-title"), g.Textf("%s (%d)", name, len(rows))),
		g.If(len(rows) == 0, paragraph("muted", ifEmpty)),
		g.If(len(rows) > 0, h.Ul(h.Class("rows"), g.Map(listed, func(row Row) g.Node { return item(row, now) }))),
		g.If(len(rows) > maxListed, paragraph("muted", fmt.Sprintf("And %d more, on the dashboard.", len(rows)-maxListed))))
}

// item leads straight to a row's request, if it has just one.
func item(row Row, now time.Time) g.Node {
	link := row.sessionLink()
	if len(row.Requests) == 1 {
		link = row.requestLink(row.Requests[0].ID)
	}
	var warns g.Node
	if at := slices.IndexFunc(row.Requests, func(r model.Request) bool { return r.Warnings.Any() }); at >= 0 {
		warns = rowWarning(row.Requests[at].Warnings.List()[0])
	}
	return h.Li(h.ID(digest(row.sessionLink())), h.A(h.Href(link), g.If(row.Machine.Live(), colour(row.State)),
		h.Span(h.Class("top"),
			h.B(g.Text(row.Name())), g.Text(" "),
			h.Span(h.Class("state"), line(row.status())), g.Text(" "),
			h.Span(h.Class("age"), g.Text(age(now.Sub(row.Since))))),
		h.Span(h.Class("summary"), line(cmp.Or(row.Summary, row.Topic))),
		warns))
}

// status puts the row's state in words. That of a later release stands as it is.
func (r Row) status() string {
	switch {
	case !r.Machine.Live():
		return "out of reach"
	case len(r.Requests) > 1:
		return fmt.Sprintf("%d requests", len(r.Requests))
	case r.State == model.StateWaiting:
		return "waits at the desk"
	case r.State == model.StateBlocked:
		return "blocked by auto mode"
	default:
		return cmp.Or(string(r.State), "no state")
	}
}

// age counts no seconds, so that a list at rest is not sent again and again.
func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	}
}
