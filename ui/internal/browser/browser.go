// Package browser is what the views of rows share: lists, the detail of the selected
// row, and the keys that move about them.
package browser

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser/detail"
	"github.com/agenttui/agenttui/ui/internal/browser/layout"
	"github.com/agenttui/agenttui/ui/internal/browser/lists"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/filter"
)

// Browser is embedded by a view, which adds its own rule for what is selected, and its own actions.
type Browser struct {
	Env       *screen.Env
	Selection *selection.Selection
	Lists     *lists.Lists
	Detail    *detail.Panel

	panels *layout.Panels
	// moving and looking are the actions that never change, which are made once since each frame asks for them.
	moving, looking []screen.Action
}

// New returns a browser of some sections. whenEmpty says what to do next when they have no rows.
func New(env *screen.Env, whenEmpty func() (title, words string), sections ...model.Section) *Browser {
	selected := selection.New(env.Store.Rows, sections...)
	b := &Browser{Env: env, Selection: selected, Lists: lists.New(env, selected), Detail: detail.New(env, selected)}
	b.panels = layout.New(env, selected, b.Lists, b.Detail, whenEmpty)
	b.moving = screen.Moves(b.step, b.turnPage, &b.Detail.Scroll)
	filtering := screen.Action{Binding: filter.Binding, Needs: keyguard.NoTyping, Run: screen.Do(func() {
		b.Detail.Zoom(false)
		env.Stack.Open(filter.New(env, selected.Move))
	})}
	b.looking = append(b.panels.Actions(), filtering)
	return b
}

// Selected implements [screen.View].
func (b *Browser) Selected() *rowset.Row { return b.Selection.Row() }

// SelectedRequest implements [screen.RequestView].
func (b *Browser) SelectedRequest() *model.Request { return b.Selection.Request() }

// Leave implements [screen.View].
func (b *Browser) Leave() { b.Detail.Reset() }

// Follow is a view's Sync. It calls mend to put the selection right, except
// under a dialog, which must go on being about what it was opened for.
func (b *Browser) Follow(underDialog bool, mend func()) tea.Cmd {
	if !underDialog {
		b.Selection.Marks.KeepWithin(b.Selection.Sections)
		mend()
	}
	return tea.Batch(b.Detail.Sync(), b.panels.Sync(underDialog))
}

// View implements [screen.Screen].
func (b *Browser) View(f *screen.Frame, room screen.Area) []string { return b.panels.View(f, room) }

// ViewBeside gives the detail's place to a dialog.
func (b *Browser) ViewBeside(f *screen.Frame, room screen.Area, side func(screen.Area) []string) []string {
	return b.panels.ViewBeside(f, room, side)
}

// AllActions returns a view's actions with those that only move about and look, in the order that the palette lists them.
func (b *Browser) AllActions(answers, operations, others []screen.Action) []screen.Action {
	back := screen.Action{Binding: screen.Back, Run: screen.Do(b.back)}
	if b.Selection.Marking() && !b.Detail.Zoomed {
		back.Hint = "unmark"
	}
	return slices.Concat(answers, operations, b.moving, b.Detail.Actions(), b.looking, []screen.Action{back}, others)
}

// HintsFor returns some bindings for the footer, with the way back from a preview or a detail that is open in full.
func (b *Browser) HintsFor(bindings ...keymap.Binding) []keymap.Binding {
	if (b.Detail.Zoomed || b.panels.Previewing()) && !b.Selection.Marking() {
		return slices.Insert(bindings, 0, screen.Back)
	}
	return bindings
}

// step moves through the lists, or through the detail that covers them.
func (b *Browser) step(by int) {
	if b.Detail.Zoomed {
		b.Detail.Scroll.Scroll(by)
	} else {
		b.Selection.Move(by)
	}
}

// turnPage reads on through a long request before it moves through the lists.
func (b *Browser) turnPage(by int) {
	unread := by > 0 && b.Detail.Drawn.Below || by < 0 && b.Detail.Drawn.Above
	if b.Env.Stack.Covered() || b.Detail.Zoomed || unread && b.Selection.Request() != nil {
		b.Detail.Scroll.Page(by)
	} else {
		b.Selection.Move(by * max(b.Lists.Visible-1, 1))
	}
}

// back undoes the innermost thing that is open.
func (b *Browser) back() {
	switch stack := b.Env.Stack; {
	case b.Detail.Zoomed || b.Detail.Payload:
		b.Detail.Zoom(false)
		b.Detail.Payload = false
		b.Detail.Unwarn()
	case b.Detail.Warned():
		b.Detail.Unwarn()
	case b.Selection.Marking():
		b.Selection.Marks.Clear()
	case b.panels.ClosePreview():
	case b.Env.Store.Rows.Query() != "":
		b.Env.Store.Rows.Filter("")
	case stack.Current() != stack.Views[0]:
		stack.Show(0)
	default:
		b.Selection.At = selection.Cursor{}
	}
}

// Session returns the selected session, or a blank one, and why nothing can be done about it.
func (b *Browser) Session() (row *rowset.Row, off string) {
	if row = b.Selection.Row(); row == nil || row.Record != nil {
		return &rowset.Row{}, "No session is selected"
	}
	return row, b.Env.Store.WhyStale(row)
}
