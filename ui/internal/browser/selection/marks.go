package selection

import (
	"iter"
	"maps"
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// Marks are the rows that the person has picked to act on together.
type Marks struct {
	rows store.Rows
	// asked has each marked row, with the requests that it had when it was marked.
	asked map[rowset.ID][]model.Request
}

// Count returns the number of marked rows.
func (m *Marks) Count() int { return len(m.asked) }

// Among counts the marked ones of some rows.
func (m *Marks) Among(rows []*rowset.Row) (count int) {
	for _, row := range rows {
		if _, marked := m.asked[row.Ref()]; marked {
			count++
		}
	}
	return count
}

// Toggle marks some rows, or unmarks them if all are marked.
func (m *Marks) Toggle(rows []*rowset.Row) {
	unmark := m.Among(rows) == len(rows)
	for _, row := range rows {
		if unmark {
			delete(m.asked, row.Ref())
		} else {
			m.asked[row.Ref()] = row.Requests
		}
	}
}

// Clear unmarks every row.
func (m *Marks) Clear() { clear(m.asked) }

// Rows yields the marked rows in no order, whether or not they pass the filter.
func (m *Marks) Rows() iter.Seq[*rowset.Row] {
	return func(yield func(*rowset.Row) bool) {
		for id := range m.asked {
			if row := m.rows.Find(id); row != nil && !yield(row) {
				return
			}
		}
	}
}

// CameLater reports whether a marked row has made this request since it was marked.
func (m *Marks) CameLater(row *rowset.Row, id model.RequestID) bool {
	asked, marked := m.asked[row.Ref()]
	return marked && !slices.ContainsFunc(asked, func(r model.Request) bool { return r.ID == id })
}

// KeepWithin unmarks the rows that are no longer in one of these sections.
func (m *Marks) KeepWithin(sections []model.Section) {
	maps.DeleteFunc(m.asked, func(id rowset.ID, _ []model.Request) bool {
		row := m.rows.Find(id)
		return row == nil || !slices.Contains(sections, row.Section)
	})
}
