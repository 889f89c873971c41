package browser

import (
	"strconv"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// The bindings for acting on several rows.
var (
	Mark = keymap.Binding{Name: "mark", Keys: []string{"space"}, Group: keymap.Sessions, Hint: "mark", Help: "Mark, to act on several rows at once"}
	Fold = keymap.Binding{Name: "fold", Keys: []string{"f"}, Group: keymap.Looking, Hint: "unfold", Help: "Unfold or fold identical requests"}
)

// WhyNotOne says why an action that is for one row cannot run now, if it cannot.
func (b *Browser) WhyNotOne() string {
	switch {
	case b.Selection.Marking():
		return "That is for one row; clear the marks with " + b.Env.Keys.ToPress(screen.Back)
	case b.Selection.Fold() != nil:
		return "That is for one row; unfold this line with " + b.Env.Keys.ToPress(Fold)
	default:
		return ""
	}
}

// OnSeveral returns the action that calls open for a confirmation. It is off, for
// the reason none, unless it applies to at least one of the rows.
func (b *Browser) OnSeveral(binding keymap.Binding, applies func(*rowset.Row) bool, none string, open func()) screen.Action {
	// The cursor has no bearing on marked rows, so there is nothing to read before their confirmation.
	action := screen.Action{Binding: binding, Needs: keyguard.NoRepeat, Target: &screen.Target{}, Off: none, Run: screen.Do(open)}
	if !b.Selection.Marking() {
		action.Needs, action.Target.Row = keyguard.TimeToRead, b.Selection.At.Row
		action.Hint += " all"
	}
	for row := range b.Selection.SeveralRows() {
		if applies(row) {
			action.Off = ""
			break
		}
	}
	return action
}

// SeveralDone lets go of the rows that a confirmation has acted on, so that the next request can come up.
func (b *Browser) SeveralDone() {
	b.Selection.Marks.Clear()
	b.Selection.At.Chosen = false
	b.Detail.Zoom(false)
}

// MarkAction returns the action that marks the selected line and moves on. Its hint counts the marks.
func (b *Browser) MarkAction() screen.Action {
	action := screen.Action{Binding: Mark, Needs: keyguard.NoTyping, Run: screen.Do(b.mark)}
	if b.Selection.Marking() {
		action.KeyHint, action.Hint = "[x] "+strconv.Itoa(b.Selection.Marks.Count()), "marked"
	} else if b.Selected() == nil {
		action.Off = "No row is selected"
	}
	return action
}

func (b *Browser) mark() {
	b.Detail.Unwarn()
	if fold := b.Selection.Fold(); fold != nil {
		b.Selection.Marks.Toggle(fold.Rows())
	} else if row := b.Selected(); row != nil {
		b.Selection.Marks.Toggle([]*rowset.Row{row})
	}
	b.Detail.Zoom(false)
	b.Selection.Move(1)
}

// FoldAction returns the action that unfolds the selected line, or folds the selected row with those like it.
func (b *Browser) FoldAction() screen.Action {
	action := screen.Action{Binding: Fold, Needs: keyguard.NoTyping, Run: screen.Do(b.ToggleFold)}
	if row := b.Selected(); row == nil || row.Alike() == nil {
		action.Off = "No other row asks just what this one does"
	} else if row.Fold() == nil {
		action.Hint = "fold"
	}
	return action
}

// ToggleFold unfolds or folds the selected row's fold, which it must have.
func (b *Browser) ToggleFold() {
	b.Selected().Alike().Toggle()
	b.Detail.Zoom(false)
	b.Selection.At.Chosen = true
}
