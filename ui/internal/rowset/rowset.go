// Package rowset keeps the rows of every machine merged, filtered and in display
// order. A change costs a binary search, however many rows there are.
package rowset

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// The sections that the dashboard adds to the bridge's.
const (
	// History is the section of ended requests.
	History model.Section = "history"
	// Other is for the rows that a later bridge puts in a section unknown to us.
	Other model.Section = "other"
	// Muted is for the rows that a mute keeps out of the way.
	Muted model.Section = "muted"
)

// ID identifies a row. Machines may use the same ids as each other.
type ID struct {
	Machine string
	Session model.SessionKey
	// Record is set for a row of [History].
	Record model.RequestID
}

// Row is a session or an ended request. Its times are by this machine's clock.
// A change makes a new Row, so a pointer to one can key a cache.
type Row struct {
	model.Session
	Machine string
	Record  *model.Record
	// UnknownSection is the bridge's own name for the section of a row in [Other].
	UnknownSection model.Section

	// fold is set by the [Set] that shows the row.
	fold *Fold
}

// Ref returns the row's identity.
func (r *Row) Ref() ID {
	id := ID{Machine: r.Machine, Session: r.Key()}
	if r.Record != nil {
		id.Record = r.Record.Request
	}
	return id
}

// Request returns the open request with this id, or nil.
func (r *Row) Request(id model.RequestID) *model.Request {
	for i := range r.Requests {
		if r.Requests[i].ID == id {
			return &r.Requests[i]
		}
	}
	return nil
}

// FirstRequest returns the oldest request that can be answered, or else the oldest, or nil.
func (r *Row) FirstRequest() *model.Request {
	if len(r.Requests) == 0 {
		return nil
	}
	return &r.Requests[max(slices.IndexFunc(r.Requests, func(r model.Request) bool { return r.Answerable }), 0)]
}

// Summarised returns the request that the row's summary is about, or nil.
func (r *Row) Summarised() *model.Request {
	first := r.FirstRequest()
	if first == nil {
		return r.Last
	}
	if at := slices.IndexFunc(r.Requests, func(q model.Request) bool { return q.Summary == r.Summary }); at >= 0 && first.Summary != r.Summary {
		return &r.Requests[at]
	}
	return first
}

// Warned returns the first of the row's requests that has a warning, or nil.
func (r *Row) Warned() *model.Request {
	for i := range r.Requests {
		if r.Requests[i].Warnings.Any() {
			return &r.Requests[i]
		}
	}
	return nil
}

// Finished reports whether the row tells how a turn ended, well or badly.
func (r *Row) Finished() bool { return r.State == model.StateDone || r.State == model.StateFailed }

// IsSteering reports whether the row is a record of how a session was steered, and so of no request.
func (r *Row) IsSteering() bool { return r.Record != nil && r.Record.Outcome.IsSteering() }

// KnownState reports whether the row's state is one that this release knows.
func (r *Row) KnownState() bool {
	switch r.State {
	case model.StateApproval, model.StateQuestion, model.StatePlan, model.StateWaiting, model.StateBlocked, model.StateFailed,
		model.StateOrphan, model.StateDone, model.StateWorking, model.StateIdle, model.StateQuarantined:
		return true
	default:
		return r.Record != nil
	}
}

// FromSession returns the row for a session.
func FromSession(machine string, session model.Session) *Row {
	row := &Row{Machine: machine, Session: session}
	switch session.Section {
	case model.SectionAttention, model.SectionWorking, model.SectionIdle, model.SectionQuarantine:
		if session.Muted() {
			row.Section = Muted
		}
	default:
		row.Section, row.UnknownSection = Other, session.Section
	}
	return row
}

// FromRecord returns the row of [History] for an ended request.
func FromRecord(machine string, record model.Record) *Row {
	return &Row{Machine: machine, Record: &record, Session: model.Session{
		ID: record.Session, Agent: record.Agent, Section: History,
		Title: record.Title, Project: record.Project, Summary: record.Summary, Since: record.Time, Cwd: record.Cwd, Branch: record.Branch,
	}}
}

// Set is every row.
type Set struct {
	rows   map[ID]*Row
	shown  map[model.Section][]*Row
	totals map[model.Section]int
	names  map[name]int
	folds  map[foldKey]*Fold
	query  string
	terms  []string
	// grouped is nil unless rows are grouped by project.
	grouped map[model.Section]*groups
}

// New returns an empty set.
func New() *Set {
	return &Set{
		rows: map[ID]*Row{}, shown: map[model.Section][]*Row{},
		totals: map[model.Section]int{}, names: map[name]int{}, folds: map[foldKey]*Fold{},
	}
}

// Put adds a row, or replaces the one with its id.
func (s *Set) Put(row *Row) {
	s.Remove(row.Ref())
	s.rows[row.Ref()] = row
	s.count(row, 1)
	if s.matches(row) {
		s.show(row)
	}
}

// Remove drops a row, if it is there.
func (s *Set) Remove(id ID) {
	row, ok := s.rows[id]
	if !ok {
		return
	}
	delete(s.rows, id)
	s.count(row, -1)
	s.hide(row)
}

// RemoveIf drops every row that unwanted picks.
func (s *Set) RemoveIf(unwanted func(*Row) bool) {
	for id, row := range s.rows {
		if unwanted(row) {
			s.Remove(id)
		}
	}
}

// Find returns a row whether or not it passes the filter, or nil.
func (s *Set) Find(id ID) *Row { return s.rows[id] }

// Shown returns a section's rows that pass the filter, and of a [Fold] only the first.
// The slice is valid until the next change.
func (s *Set) Shown(section model.Section) []*Row {
	if g := s.grouped[section]; g != nil {
		return g.lines
	}
	return s.shown[section]
}

// Total counts a section's rows, filtered out or not.
func (s *Set) Total(section model.Section) int { return s.totals[section] }

// Index returns the place of a row's line in its section, and whether it is shown there.
func (s *Set) Index(row *Row) (int, bool) {
	if g := s.grouped[row.Section]; g != nil {
		return slices.BinarySearchFunc(g.lines, row.Line(), compareByProject)
	}
	return slices.BinarySearchFunc(s.shown[row.Section], row.Line(), Compare)
}

// Query returns what [Set.Filter] was last given.
func (s *Set) Query() string { return s.query }

// Filter shows only the rows that contain every word of query.
func (s *Set) Filter(query string) {
	s.query, s.terms = query, strings.Fields(strings.ToLower(query))
	clear(s.shown)
	clear(s.grouped)
	for _, fold := range s.folds {
		fold.rows, fold.requests = nil, 0
	}
	var matching []*Row
	for _, row := range s.rows {
		if row.fold = nil; s.matches(row) {
			matching = append(matching, row)
		}
	}
	slices.SortFunc(matching, Compare) // so that each goes at the end of its list
	for _, row := range matching {
		s.show(row)
	}
	maps.DeleteFunc(s.folds, func(_ foldKey, fold *Fold) bool { return len(fold.rows) == 0 })
}

func (s *Set) matches(row *Row) bool {
	if len(s.terms) == 0 {
		return true
	}
	words := []string{row.Machine, row.Title, row.Project, row.Branch, row.Worktree, row.Topic, row.Summary, row.Reason, string(row.Agent), row.Entrypoint, string(row.State)}
	for _, request := range row.Requests {
		words = append(words, request.Summary, request.Subagent, request.Cwd)
	}
	if row.Record != nil {
		words = append(words, string(row.Record.Outcome), string(row.Record.Actor), row.Record.Device, row.Record.Reason)
	}
	text := strings.ToLower(strings.Join(words, "\n"))
	return !slices.ContainsFunc(s.terms, func(term string) bool {
		return !strings.Contains(text, term) && !strings.HasPrefix(string(row.ID), term)
	})
}

// Compare orders the rows of one section as they are shown, and keeps each section's together.
func Compare(a, b *Row) int {
	if a.Section != b.Section {
		return cmp.Compare(a.Section, b.Section)
	}
	if a.State != b.State && a.KnownState() != b.KnownState() {
		if a.KnownState() {
			return -1
		}
		return 1
	}
	order := model.CompareSessions(a.Session, b.Session)
	if a.Section != model.SectionAttention && a.Section != model.SectionWorking && a.Section != Other {
		order = -order // where nothing waits, the newest matters most
	}
	if order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Machine, b.Machine), cmp.Compare(a.Ref().Record, b.Ref().Record))
}
