package view

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// maxListed bounds a section, since the whole list is sent again when a row changes.
const maxListed = 100

type section struct {
	ID, Title, Empty string
	Items            []item
	Count            int
}

// Unlisted counts the rows past the limit.
func (s section) Unlisted() int { return s.Count - len(s.Items) }

// item is a row as the list shows it.
type item struct {
	Row
	ID, Link, Age, Warning string
}

// List draws Needs attention and Working.
func (b Board) List(now time.Time) string {
	attention := section{ID: "attention", Title: "Needs attention", Empty: "Nothing is waiting for you."}
	working := section{ID: "working", Title: "Working", Empty: "No agent is at work."}
	if slices.ContainsFunc(b.Machines, func(m Machine) bool { return !m.Live() }) {
		attention.Empty, working.Empty = "None that is known.", "None that is known."
	}
	for _, row := range b.Rows {
		if needsAttention(row) {
			attention.add(row, now)
		} else if row.Section == model.SectionWorking {
			working.add(row, now)
		}
	}
	return render("list", struct {
		Machines []Machine
		Sections []section
	}{b.Machines, []section{attention, working}})
}

func (s *section) add(row Row, now time.Time) {
	if s.Count++; s.Count > maxListed {
		return
	}
	added := item{Row: row, ID: digest(row.sessionLink()), Link: row.sessionLink(), Age: age(now.Sub(row.Since))}
	if len(row.Requests) == 1 {
		added.Link = row.RequestLink(row.Requests[0].ID)
	}
	if at := slices.IndexFunc(row.Requests, func(r model.Request) bool { return r.Warnings.Any() }); at >= 0 {
		added.Warning = row.Requests[at].Warnings.List()[0]
	}
	s.Items = append(s.Items, added)
}

// Status puts the row's state in words. That of a later release stands as it is.
func (r Row) Status() string {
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
		return model.Line(cmp.Or(string(r.State), "no state"))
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
