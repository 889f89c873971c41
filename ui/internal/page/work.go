package page

import (
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// FileMark returns the letter for what happened to a file, and its ink.
func FileMark(theme *paint.Theme, status model.FileStatus) (letter string, ink paint.Ink) {
	switch status {
	case model.FileAdded:
		return "A", theme.Added
	case model.FileModified:
		return "M", theme.Operator
	case model.FileDeleted:
		return "D", theme.Removed
	case model.FileRenamed:
		return "R", theme.Accent
	default:
		return "?", theme.Muted
	}
}

// CallResult paints the sign of how a call ended, and words where the sign does not say enough.
func (l Layout) CallResult(result model.Result, turnOver bool) (sign, words string) {
	const maxUnknownWidth = 20
	switch {
	case result == model.ResultRan:
		return l.Good.Paint("✓"), ""
	case result == model.ResultError:
		return l.Bad.Paint("✗"), ""
	case result == model.ResultRefused:
		return l.Urgent.Paint("⊘"), l.Muted.Paint("not allowed") // a transcript cannot tell by whom
	case result == model.ResultBlocked:
		return l.Urgent.Paint("⊘"), l.Muted.Paint("blocked by auto mode")
	case result != "":
		return l.Muted.Paint("·"), l.Muted.Paint(paint.Cut(paint.Line(string(result)), maxUnknownWidth))
	case turnOver:
		return l.Muted.Paint("○"), l.Muted.Paint("no result")
	default:
		return l.Busy.Paint("●"), ""
	}
}
