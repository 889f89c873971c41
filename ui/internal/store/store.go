// Package store keeps what the bridges have reported. Screens read a [Store],
// and only [Connections], which the router has, changes its rows.
package store

import (
	"context"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/notice"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Machine is one machine's bridge. It has the fields of ui.Host, which explains them.
type Machine struct {
	Name   string
	Client *bridgeclient.Client
	Revive func(context.Context) error
	Jump   func(context.Context, model.Session) error
}

// Rows is what a screen may do with the set of rows. The filter changes no row, and all views share it.
type Rows interface {
	Find(rowset.ID) *rowset.Row
	Shown(model.Section) []*rowset.Row
	Total(model.Section) int
	Index(*rowset.Row) (int, bool)
	Qualifier(*rowset.Row) string
	Filter(query string)
	Query() string
	rowset.Grouping
}

// link is a machine, and how our connection to it stands.
type link struct {
	Machine
	stop context.CancelFunc
	// live says that it is connected now, and reached that it ever was.
	live, reached bool
	// connections counts the times that it has become live.
	connections int
	// lost is why it is not live, and nil before the first attempt has ended.
	lost error
	// skew is what to add to the machine's times to get ours.
	skew     time.Duration
	problems []model.Problem
	mutes    []model.Mute
	// history is nil until its records are asked for, and again once they are out of date.
	history *historyLoad
	// info is nil until the bridge has described itself.
	info        *bridgeclient.Info
	ruleSummary model.RuleSummary
	limits      []model.PlanLimit
	timeline    model.TimelineSummary
	pages       []model.Page
	// rules is nil until the machine is first reached.
	rules *rulesLoad
	// activity counts the updates that had an open or an ended request.
	activity int
	// presenceReported is when the bridge was last told of a key.
	presenceReported time.Time
}

// lacks reports whether the bridge is known to be without a feature.
func (l *link) lacks(feature bridgeclient.Feature) bool {
	return l.info != nil && !l.info.Features.Has(feature)
}

// Store is the rows of every machine, and what is known about them.
type Store struct {
	Rows     Rows
	Answers  *Answers
	Drafts   *Drafts
	History  *History
	Messages *Messages
	Problems *Problems
	Rules    *Rules
	Starts   Starts

	rows   *rowset.Set
	links  []*link
	loop   *loop.Loop
	notice *notice.Notice
}

// New returns an empty store.
func New(l *loop.Loop, n *notice.Notice) *Store {
	s := &Store{rows: rowset.New(), loop: l, notice: n}
	s.Rows, s.Drafts, s.History, s.Rules = s.rows, &Drafts{store: s}, &History{store: s}, &Rules{store: s}
	s.Answers = &Answers{store: s, sent: map[requestRef]*sentAnswer{}, ended: map[requestRef]rowset.ID{}}
	s.Messages = &Messages{store: s, drafts: map[rowset.ID]MessageDraft{}}
	s.Problems = &Problems{store: s, dismissed: map[string]bool{}}
	return s
}

// link returns the link to a machine. One that was taken out of the config is never live.
func (s *Store) link(machine string) *link {
	if at := slices.IndexFunc(s.links, func(l *link) bool { return l.Name == machine }); at >= 0 {
		return s.links[at]
	}
	return &link{}
}

// Machine returns the machine of this name.
func (s *Store) Machine(name string) Machine { return s.link(name).Machine }

// Machines returns every machine, connected or not.
func (s *Store) Machines() []Machine {
	machines := make([]Machine, len(s.links))
	for i, link := range s.links {
		machines[i] = link.Machine
	}
	return machines
}

// Limits returns the plan limits that a machine last reported.
func (s *Store) Limits(machine string) []model.PlanLimit { return s.link(machine).limits }

// Timeline returns how a machine's timeline stood when it last reported.
func (s *Store) Timeline(machine string) model.TimelineSummary { return s.link(machine).timeline }

// Pages returns the phone pages that show the rows of any machine that is connected. A page comes once for each of those.
func (s *Store) Pages() []model.Page {
	var pages []model.Page
	for _, link := range s.links {
		if link.live {
			pages = append(pages, link.pages...)
		}
	}
	return pages
}

// Live reports whether a machine is connected now.
func (s *Store) Live(machine string) bool { return s.link(machine).live }

// Lacks reports whether a machine's bridge is known to be without a feature.
func (s *Store) Lacks(machine string, feature bridgeclient.Feature) bool {
	return s.link(machine).lacks(feature)
}

// Skew is what to add to a machine's times to get ours.
func (s *Store) Skew(machine string) time.Duration { return s.link(machine).skew }

// Activity changes whenever a machine's open requests may have.
func (s *Store) Activity(machine string) int { return s.link(machine).activity }

// Count returns how many machines are connected, how many have failed to be, and how many there are.
func (s *Store) Count() (live, lost, all int) {
	for _, link := range s.links {
		if link.live {
			live++
		} else if link.lost != nil {
			lost++
		}
	}
	return live, lost, len(s.links)
}

// Mute is a mute, and the machine whose bridge has it.
type Mute struct {
	model.Mute
	Machine string
}

// Mutes returns the mutes of every machine, as each last reported them.
func (s *Store) Mutes() (mutes []Mute) {
	for _, link := range s.links {
		for _, mute := range link.mutes {
			mutes = append(mutes, Mute{mute, link.Name})
		}
	}
	return mutes
}

// Name returns what a row's line calls it, which tells it from the other sessions of its project.
func (s *Store) Name(row *rowset.Row) string { return page.NameOf(row, s.Rows.Qualifier(row)).String() }

// WhyStale says why nothing can be done about a row, if its machine is lost.
func (s *Store) WhyStale(row *rowset.Row) string {
	switch {
	case s.Live(row.Machine):
		return ""
	case row.Machine == "":
		return "The bridge is lost, so decisions are off until it is back"
	default:
		return "The link to " + row.Machine + " is lost, so its rows are stale and cannot be decided"
	}
}

// WhyReadOnly says why this dashboard may change nothing on a machine, if it may not.
func (s *Store) WhyReadOnly(machine string) string {
	if info := s.link(machine).info; info != nil && info.ReadOnly != "" {
		return "This dashboard is read-only: " + info.ReadOnly
	}
	return ""
}
