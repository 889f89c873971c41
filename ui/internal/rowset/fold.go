package rowset

import (
	"slices"

	"github.com/agenttui/agenttui/model"
)

// foldKey is what the rows of one fold have in common. The zero value is for a row that cannot fold.
type foldKey struct{ machine, project, digest string }

// foldKeyOf lets a row fold only if all that it asks is the same, so that a fold never hides another request.
func (s *Set) foldKeyOf(row *Row) foldKey {
	if row.Section != model.SectionAttention || row.State != model.StateApproval || len(row.Requests) == 0 {
		return foldKey{}
	}
	digest := row.Requests[0].Digest
	for i := range row.Requests {
		request := &row.Requests[i]
		if digest == "" || request.Digest != digest || !request.Answerable || request.Warnings.Any() || !IsToolCall(request.Kind) {
			return foldKey{}
		}
	}
	key := foldKey{machine: row.Machine, digest: digest}
	if s.Grouped() {
		key.project = ProjectOf(row).Name
	}
	return key
}

// IsToolCall reports whether a kind of request is a plain tool call, and so no question, plan or unknown request.
func IsToolCall(kind model.Kind) bool { return kind == "" || kind == model.KindApproval }

// Fold is the rows of one machine that pass the filter and ask the same thing.
// Unless it has been unfolded, its first row is shown for all of them.
type Fold struct {
	set      *Set
	key      foldKey
	rows     []*Row
	requests int
	unfolded bool
}

// Rows returns the fold's rows in order. The slice is valid until the next change.
func (f *Fold) Rows() []*Row { return f.rows }

// Requests counts the requests of all its rows.
func (f *Fold) Requests() int { return f.requests }

// Toggle gives each row a line of its own, or folds them into one again.
func (f *Fold) Toggle() {
	f.unfolded = !f.unfolded
	for _, row := range f.rows[1:] {
		if f.unfolded {
			f.set.addLine(row)
		} else {
			f.set.removeLine(row)
		}
	}
}

// Alike returns the fold that a row shares with at least one other, even if it is unfolded, or nil.
func (r *Row) Alike() *Fold {
	if r.fold == nil || len(r.fold.rows) < 2 {
		return nil
	}
	return r.fold
}

// Fold returns the fold whose one line stands for a row, or nil if the row has a line of its own.
func (r *Row) Fold() *Fold {
	if fold := r.Alike(); fold != nil && !fold.unfolded {
		return fold
	}
	return nil
}

// Line returns the row that is shown for this one: itself, or the first of its fold.
func (r *Row) Line() *Row {
	if fold := r.Fold(); fold != nil {
		return fold.rows[0]
	}
	return r
}

// OnLine returns every row that shares this row's line, itself included.
func (r *Row) OnLine() []*Row {
	if fold := r.Fold(); fold != nil {
		return fold.rows
	}
	return []*Row{r}
}

// show lists a row that passes the filter.
func (s *Set) show(row *Row) {
	key := s.foldKeyOf(row)
	if key == (foldKey{}) {
		s.addLine(row)
		return
	}
	if s.folds[key] == nil {
		s.folds[key] = &Fold{set: s, key: key}
	}
	fold := s.folds[key]
	at, _ := slices.BinarySearchFunc(fold.rows, row, Compare)
	if at == 0 && !fold.unfolded && len(fold.rows) > 0 {
		s.removeLine(fold.rows[0])
	}
	if at == 0 || fold.unfolded {
		s.addLine(row)
	}
	row.fold, fold.rows, fold.requests = fold, slices.Insert(fold.rows, at, row), fold.requests+len(row.Requests)
}

// hide undoes show, if that was done.
func (s *Set) hide(row *Row) {
	s.removeLine(row)
	fold := row.fold
	if fold == nil {
		return
	}
	at, _ := slices.BinarySearchFunc(fold.rows, row, Compare)
	row.fold, fold.rows, fold.requests = nil, slices.Delete(fold.rows, at, at+1), fold.requests-len(row.Requests)
	if len(fold.rows) == 0 {
		delete(s.folds, fold.key)
	} else if at == 0 && !fold.unfolded {
		s.addLine(fold.rows[0])
	}
}

func (s *Set) addLine(row *Row) {
	at, _ := slices.BinarySearchFunc(s.shown[row.Section], row, Compare)
	s.shown[row.Section] = slices.Insert(s.shown[row.Section], at, row)
	s.addToGroup(row)
}

func (s *Set) removeLine(row *Row) {
	if at, shown := slices.BinarySearchFunc(s.shown[row.Section], row, Compare); shown {
		s.shown[row.Section] = slices.Delete(s.shown[row.Section], at, at+1)
		s.removeFromGroup(row)
	}
}
