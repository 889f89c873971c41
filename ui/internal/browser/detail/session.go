package detail

import (
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser/detail/overview"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// sessionPage is a session's overview, and all that it was made from.
type sessionPage struct {
	*overview.Overview
	from            sessionSource
	whole           scroll.Text
	fitted, context shortening
}

type sessionSource struct {
	row     *rowset.Row
	work    *keptWork
	whyNone string
	layout  page.Layout
	heading overview.Heading
}

// workOf returns what is known of a row's work, with a note on why that is not all.
func (p *Panel) workOf(row *rowset.Row) (work model.Work) {
	note := p.work.whyNone(p.env, row.Machine)
	if kept := p.work.of(row.Ref()); kept != nil {
		work = kept.Work
		if note == "" {
			note = kept.failure
		}
	}
	if note != "" {
		work.Notes = append(slices.Clip(work.Notes), note)
	}
	return work
}

// sessionPage returns the overview of a row, and makes it anew only when its source changes.
func (p *Panel) sessionPage(row *rowset.Row, layout page.Layout) *sessionPage {
	heading := overview.Wrapped
	if p.selected.Request() != nil {
		heading = overview.NoTitle
	} else if layout.Dense && !p.Zoomed {
		heading = overview.OneLine
	}
	if from := (sessionSource{row, p.work.of(row.Ref()), p.work.whyNone(p.env, row.Machine), layout, heading}); from != p.session.from {
		made := overview.New(layout, heading, row, p.workOf(row))
		p.session = sessionPage{Overview: made, from: from, whole: made.Whole()}
	}
	return &p.session
}

// shortening is the latest lines that were made for a height.
type shortening struct {
	lines  []string
	height int
}

func (s *shortening) at(height int, shorten func(height int) []string) []string {
	if height != s.height {
		*s = shortening{shorten(height), height}
	}
	return s.lines
}
