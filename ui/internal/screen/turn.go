package screen

import (
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// TurnOver reports whether a session's turn has ended, in whatever way. The row is nil for one that has exited.
func TurnOver(row *rowset.Row) bool {
	return row == nil || slices.Contains([]model.State{model.StateDone, model.StateFailed, model.StateIdle, model.StateOrphan}, row.State)
}
