package view

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/model"
)

// note is a screen that only says something.
func note(name string, parts ...g.Node) string {
	return screen("note", "", g.Group{title(g.Text(name)), g.Group(parts)},
		h.Div(h.Class("buttons"), h.A(h.Class("button"), h.Href("#"), g.Text("Back to the list"))))
}

// Missing draws a place that no row has. The record, if there is one, says how its request ended.
// It is empty while a machine may yet turn out to have it, so that a tab which has only reconnected keeps its screen.
func (b Board) Missing(place Place, record *model.Record) string {
	asked := slices.DeleteFunc(slices.Clone(b.Machines), func(m Machine) bool { return !place.MayBeOn(m) })
	switch {
	case record != nil:
		return note("This request has ended", h.P(g.Text(Ending(record.Ending)+".")), h.Pre(line(record.Summary)))
	case slices.ContainsFunc(asked, func(m Machine) bool { return m.Connecting }):
		return ""
	case slices.ContainsFunc(asked, func(m Machine) bool { return m.Lost != "" }):
		return note("Out of reach", troubles(asked))
	case place.Request != "":
		return note("Not found", h.P(line("No machine here knows of this request.")))
	default:
		return note("Not found", h.P(line("This session has ended, or is in quarantine.")))
	}
}

// Failure draws why a request could not be read.
func Failure(why string) string {
	return note("This request cannot be read", h.P(line(why)))
}

// Ending puts an outcome in one safe line. Only what a person did says "you".
func Ending(ending model.Ending) string {
	outcome := model.Line(strings.ReplaceAll(string(ending.Outcome), "_", " "))
	if ending.EditedCommand != "" {
		outcome += " as edited"
	}
	switch {
	case ending.Outcome == model.AnsweredElsewhere:
		return "Answered in the agent's pane, or by its host"
	case !ending.Outcome.IsDecision():
		return "Nobody decided: " + outcome
	}
	who := map[model.Actor]string{model.ActorUser: "you", model.ActorScript: "a script", model.ActorRule: "a rule"}[ending.Actor]
	return strings.ToUpper(outcome[:1]) + outcome[1:] + " by " + cmp.Or(who, "the "+model.Line(string(ending.Actor)))
}
