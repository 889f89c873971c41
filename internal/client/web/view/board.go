package view

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/agenttui/agenttui/model"
)

// Machine is how one bridge stands. The local one has no Name.
type Machine struct {
	Name       string
	Connecting bool
	// Lost says why it cannot be reached. Its rows are then as they last were.
	Lost string
}

// Live reports whether the machine's rows are current.
func (m Machine) Live() bool { return !m.Connecting && m.Lost == "" }

// Row is a session, and the machine that it runs on.
type Row struct {
	model.Session
	Machine Machine
}

// Name is what the row is called, in one safe line.
func (r Row) Name() string {
	name := cmp.Or(r.Title, string(r.Agent))
	if r.Machine.Name != "" {
		name = r.Machine.Name + ":" + name
	}
	return model.Line(name)
}

func (r Row) requestLink(id model.RequestID) string { return r.link("request", string(id)) }

func (r Row) sessionLink() string { return r.link("session", r.Key().Qualified()) }

func (r Row) link(kind, id string) string {
	return "#" + url.Values{kind: {id}, "machine": {r.Machine.Name}}.Encode()
}

// Place is where a tab is: at a request, at a session, or else at the list.
type Place struct {
	Request model.RequestID
	// session is AGENT:ID.
	session string
	// machine is nil in the link of an alert, whose bridge does not know what we call it.
	machine *string
}

// ParsePlace reads the fragment of the page's address. What makes no sense is the list.
func ParsePlace(fragment string) Place {
	values, _ := url.ParseQuery(fragment) // it still has the parts that parse
	place := Place{Request: model.RequestID(values.Get("request")), session: values.Get("session")}
	if values.Has("machine") {
		place.machine = new(values.Get("machine"))
	}
	return place
}

// IsList reports whether the place names nothing.
func (p Place) IsList() bool { return p.Request == "" && p.session == "" }

// MayBeOn reports whether the place names this machine, or none.
func (p Place) MayBeOn(machine Machine) bool { return p.machine == nil || *p.machine == machine.Name }

// Board is all that a tab knows at one moment.
type Board struct {
	// Machines has the local one first, and Rows are in the order of display.
	Machines []Machine
	Rows     []Row
}

// Find returns the row that a place names, and the request if it names one. The first
// machine that has it wins, so another cannot take over the link to a local request.
func (b Board) Find(place Place) (Row, model.Request, bool) {
	for _, machine := range b.Machines {
		for _, row := range b.Rows {
			if row.Machine != machine || !place.MayBeOn(machine) || row.Section == model.SectionQuarantine {
				continue
			}
			if place.Request == "" && row.Key().Qualified() == place.session {
				return row, model.Request{}, true
			}
			if at := slices.IndexFunc(row.Requests, func(r model.Request) bool { return r.ID == place.Request }); at >= 0 {
				return row, row.Requests[at], true
			}
		}
	}
	return Row{}, model.Request{}, false
}

// Waiting counts the sessions that need attention.
func (b Board) Waiting() (count int) {
	for _, row := range b.Rows {
		if needsAttention(row) {
			count++
		}
	}
	return count
}

// needsAttention is true of a section from a later release too, which must not be hidden.
func needsAttention(row Row) bool {
	return !slices.Contains([]model.Section{model.SectionWorking, model.SectionIdle, model.SectionQuarantine}, row.Section)
}
