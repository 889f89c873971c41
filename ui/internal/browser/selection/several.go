package selection

import (
	"iter"
	"slices"

	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Marking reports whether any row is marked.
func (s *Selection) Marking() bool { return s.Marks.Count() > 0 }

// Several reports whether a key now acts on several rows: the marked ones, or else those of a folded line.
func (s *Selection) Several() bool { return s.Marking() || s.Fold() != nil }

// SeveralRows yields those rows, in no order. Call it only if [Selection.Several] is true.
func (s *Selection) SeveralRows() iter.Seq[*rowset.Row] {
	if s.Marking() {
		return s.Marks.Rows()
	}
	return slices.Values(s.Fold().Rows())
}
