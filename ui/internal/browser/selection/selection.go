// Package selection keeps a view's selected row and request. It keeps their
// ids, so rows can move beneath it.
package selection

import (
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// Cursor is a place in a view. The zero value is nowhere.
type Cursor struct {
	Row     rowset.ID
	Request model.RequestID
	// Fold is set if the cursor is on the folded line that has the row, and not on the row alone.
	Fold *rowset.Fold
	// Chosen says that the person put it there.
	Chosen bool
}

// On returns a cursor on a row, and on its first request that can be answered.
func On(row *rowset.Row, chosen bool) Cursor {
	if row == nil {
		return Cursor{}
	}
	at := Cursor{Row: row.Ref(), Fold: row.Fold(), Chosen: chosen}
	if request := row.FirstRequest(); request != nil {
		at.Request = request.ID
	}
	return at
}

// Selection is a cursor among the rows of some sections.
type Selection struct {
	At       Cursor
	Sections []model.Section
	Marks    Marks

	rows store.Rows
	// position is where the row last was, and is used only once the row has gone.
	position int
}

// New returns a selection of nothing among these sections.
func New(rows store.Rows, sections ...model.Section) *Selection {
	return &Selection{rows: rows, Sections: sections, Marks: Marks{rows, map[rowset.ID][]model.Request{}}}
}

// Row returns the selected row, or nil.
func (s *Selection) Row() *rowset.Row { return s.rows.Find(s.At.Row) }

// Request returns the selected open request, or nil.
func (s *Selection) Request() *model.Request {
	if row := s.Row(); row != nil {
		return row.Request(s.At.Request)
	}
	return nil
}

// Fold returns the folded line that is selected, or nil.
func (s *Selection) Fold() *rowset.Fold {
	if s.At.Fold == nil {
		return nil
	}
	if row := s.Row(); row == nil || row.Fold() != s.At.Fold {
		return nil
	}
	return s.At.Fold
}

// StayOnFold moves the cursor to another row of its folded line, if its own has been answered.
func (s *Selection) StayOnFold() {
	fold := s.At.Fold
	if fold == nil || len(fold.Rows()) == 0 {
		return
	}
	// A request that has only gained a warning or changed is still the one that the person is looking at.
	if request := s.Request(); s.Gone() || request == nil || !request.Answerable {
		s.At = On(fold.Rows()[0], s.At.Chosen)
	}
}

// Gone reports whether what was selected has left the view.
func (s *Selection) Gone() bool {
	return s.place() < 0 || s.At.Request != "" && s.Request() == nil
}

// StayInPlace selects the row that has taken the place of one that has gone.
func (s *Selection) StayInPlace() {
	if s.Gone() {
		s.At = On(s.RowAt(s.position), s.At.Chosen)
	}
	s.position = s.place()
}

// place returns the selected row's position among all that the view shows, or -1.
func (s *Selection) place() int {
	row, before := s.Row(), 0
	for _, section := range s.Sections {
		if row != nil && row.Section == section {
			if at, shown := s.rows.Index(row); shown {
				return before + at
			}
		}
		before += len(s.rows.Shown(section))
	}
	return -1
}

// RowAt returns the row nearest to a position, or nil in an empty view.
func (s *Selection) RowAt(position int) *rowset.Row {
	var last *rowset.Row
	position = max(position, 0)
	for _, section := range s.Sections {
		rows := s.rows.Shown(section)
		if position < len(rows) {
			return rows[position]
		}
		if position -= len(rows); len(rows) > 0 {
			last = rows[len(rows)-1]
		}
	}
	return last
}

// Choose selects a row for the person.
func (s *Selection) Choose(row *rowset.Row) {
	if row != nil && row.Ref() == s.At.Row {
		s.At.Chosen = true
	} else {
		s.At = On(row, true)
	}
}

// Move goes down by some rows, or up by a negative number.
func (s *Selection) Move(rows int) {
	from := s.place()
	if from < 0 && rows == 1 {
		rows = 0
	}
	s.Choose(s.RowAt(max(from, 0) + rows))
}
