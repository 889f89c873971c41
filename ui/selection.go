package ui

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

// choiceLapse is how long after the last key a chosen row keeps a request from coming up.
const choiceLapse = 30 * time.Second

type view int

const (
	viewSessions view = iota
	viewQuarantine
	viewHistory
	viewCount
)

var sectionsOf = [viewCount][]model.Section{
	viewSessions:   {model.SectionAttention, model.SectionWorking, model.SectionIdle},
	viewQuarantine: {model.SectionQuarantine},
	viewHistory:    {roster.History},
}

// cursor is one view's selection. It holds ids, so rows can move beneath it.
type cursor struct {
	row     roster.ID
	request model.RequestID
	// chosen says that the person put it there.
	chosen bool
	// position is where the row last was, and is used only once the row has gone.
	position int
}

func (d *dashboard) cursor() *cursor { return &d.cursors[d.view] }

// selected returns the selected row, or nil.
func (d *dashboard) selected() *roster.Row { return d.rows.Find(d.cursor().row) }

// request returns the selected open request, or nil.
func (d *dashboard) request() *model.Request {
	if row := d.selected(); row != nil {
		return row.Request(d.cursor().request)
	}
	return nil
}

// position returns a row's place among all that the view shows, or -1.
func (d *dashboard) position(row *roster.Row) int {
	before := 0
	for _, section := range sectionsOf[d.view] {
		if row != nil && row.Section == section {
			if at, shown := d.rows.Index(row); shown {
				return before + at
			}
		}
		before += len(d.rows.Shown(section))
	}
	return -1
}

// rowAt returns the row nearest to a position, or nil in an empty view.
func (d *dashboard) rowAt(position int) *roster.Row {
	var last *roster.Row
	position = max(position, 0)
	for _, section := range sectionsOf[d.view] {
		rows := d.rows.Shown(section)
		if position < len(rows) {
			return rows[position]
		}
		if position -= len(rows); len(rows) > 0 {
			last = rows[len(rows)-1]
		}
	}
	return last
}

func (d *dashboard) cursorOn(row *roster.Row, chosen bool) cursor {
	if row == nil {
		return cursor{}
	}
	at := cursor{row: row.Ref(), chosen: chosen}
	if len(row.Requests) > 0 {
		first := slices.IndexFunc(row.Requests, func(r model.Request) bool { return r.Answerable })
		at.request = row.Requests[max(first, 0)].ID
	}
	return at
}

func (d *dashboard) choose(row *roster.Row) {
	if at := d.cursor(); row != nil && row.Ref() == at.row {
		at.chosen = true
	} else {
		*at = d.cursorOn(row, true)
	}
}

func (d *dashboard) move(rows int) {
	from := d.position(d.selected())
	if from < 0 && rows == 1 {
		rows = 0
	}
	d.choose(d.rowAt(max(from, 0) + rows))
}

// stepRequest goes to the next or the previous open request, of any session.
func (d *dashboard) stepRequest(step int) {
	var stops []cursor
	for _, row := range d.rows.Shown(model.SectionAttention) {
		for _, request := range row.Requests {
			stops = append(stops, cursor{row: row.Ref(), request: request.ID, chosen: true})
		}
	}
	if len(stops) == 0 || d.view != viewSessions {
		return
	}
	at := d.cursor()
	from := slices.IndexFunc(stops, func(stop cursor) bool { return stop.row == at.row && stop.request == at.request })
	if from < 0 {
		from, step = 0, 0
	}
	*at = stops[(from+step+len(stops))%len(stops)]
}

// mostUrgent returns the first row with a request that can be approved, or nil.
func (d *dashboard) mostUrgent() *roster.Row {
	for _, row := range d.rows.Shown(model.SectionAttention) {
		if len(row.Requests) == 0 {
			break // rows that ask come first
		}
		if d.link(row.Host).live && slices.ContainsFunc(row.Requests, func(r model.Request) bool { return r.Answerable }) {
			return row
		}
	}
	return nil
}

// settleSelection mends the cursor after any change. It never leaves a request
// that can be answered, so an arrival cannot take over the next key.
func (d *dashboard) settleSelection() {
	if d.dialog != nil {
		return
	}
	at, row := d.cursor(), d.selected()
	gone := d.position(row) < 0 || at.request != "" && d.request() == nil
	switch {
	case d.view == viewSessions:
		d.settleSessions(gone)
	case gone:
		*at = d.cursorOn(d.rowAt(at.position), at.chosen)
	case !at.chosen && d.view == viewHistory && !d.panel.zoomed:
		*at = d.cursorOn(d.rowAt(0), false)
	}
	at.position = d.position(d.selected())
	d.panel.follow(d.view, *at)
}

func (d *dashboard) settleSessions(gone bool) {
	at, row := d.cursor(), d.selected()
	if gone {
		*at, row = cursor{}, nil
	} else if at.request == "" {
		*at = d.cursorOn(row, at.chosen)
	}
	if request := d.request(); request != nil && request.Answerable && d.link(row.Host).live {
		return
	}
	urgent := d.mostUrgent()
	lapsed := urgent != nil && d.now.Sub(d.pressedAt) > choiceLapse
	if row != nil && (d.panel.zoomed || at.chosen && !lapsed) {
		return
	}
	first := d.rowAt(0)
	switch {
	case urgent != nil:
		*at = d.cursorOn(urgent, false)
	case at.request != "":
		// It cannot be approved, but it may be about to be denied.
	case first == nil || first.Section == model.SectionIdle && d.idleFolded(nil):
		*at = cursor{}
	case row == nil || first.Section != row.Section:
		*at = d.cursorOn(first, false)
	}
}

// idleFolded reports whether Idle shows only its count while selected is selected.
func (d *dashboard) idleFolded(selected *roster.Row) bool {
	return !d.idleOpen && d.filter.Value() == "" && (selected == nil || selected.Section != model.SectionIdle)
}
