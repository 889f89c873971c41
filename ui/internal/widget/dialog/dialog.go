// Package dialog has what the dialog screens share: a box beneath or beside the
// screen that opened them, and the keys of a list of choices.
package dialog

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Form is how a dialog looks.
type Form struct {
	Title, Note string
	Text        scroll.Text
	// Off says why it cannot be submitted now, if it cannot.
	Off string
	// ReplacesDetail says that it takes the detail's place, rather than going beneath it.
	ReplacesDetail bool

	focus int
}

// Add appends to the form's text.
func (f *Form) Add(text scroll.Text) { f.Text = append(f.Text, text...) }

// Focus keeps the last line added so far in view.
func (f *Form) Focus() { f.focus = len(f.Text) }

// AddInput appends an editor's lines beside a painted mark, and keeps the one with the cursor in view.
func (f *Form) AddInput(layout page.Layout, mark string, input *editor.Editor) {
	indent := paint.Spaces(paint.Width(mark))
	f.AddMarkedInput(layout, editor.Marks{First: mark, Later: indent, Wrapped: indent}, input)
}

// AddMarkedInput is [Form.AddInput] for a text in which a wrapped line must not pass for a new one.
func (f *Form) AddMarkedInput(layout page.Layout, marks editor.Marks, input *editor.Editor) {
	lines, cursorLine := input.MarkedLines(layout.Theme, layout.Width, marks)
	f.Add(scroll.Lines(lines[:cursorLine+1]...))
	f.Focus()
	f.Add(scroll.Lines(lines[cursorLine+1:]...))
}

// splitScreen is a screen that can give its detail's place to a dialog.
type splitScreen interface {
	ViewBeside(f *screen.Frame, room screen.Area, side func(screen.Area) []string) []string
}

// Base is embedded by each dialog. A dialog takes every key until it closes. It
// stays open when its request ends, or the rest of a sentence would land on the
// next request as commands.
type Base struct {
	Env     *screen.Env
	Beneath screen.Screen
	// Clipped says that some of the form was out of view when it was last drawn.
	Clipped bool
}

// Over returns the base of a dialog that is about to open over the top screen.
func Over(env *screen.Env) Base { return Base{Env: env, Beneath: env.Stack.Top()} }

// Modal implements [screen.Modal].
func (*Base) Modal() {}

// Sync implements [screen.Screen].
func (b *Base) Sync(bool) tea.Cmd { return b.Beneath.Sync(true) }

// Draw shares the room between the screen beneath and a form, which it may ask for at several widths.
func (b *Base) Draw(f *screen.Frame, room screen.Area, form func(page.Layout) Form) []string {
	defer f.DropClicks()
	formAt := func(width int) Form {
		layout := b.Env.Layout(screen.Area{Width: width, Height: room.Height - 2})
		shape := form(layout)
		if shape.Off != "" {
			shape.Text, shape.focus = slices.Concat(scroll.Lines(layout.Warning(shape.Off)...), shape.Text), 0
		}
		return shape
	}
	shape := formAt(room.Width)
	if beneath, ok := b.Beneath.(splitScreen); ok && shape.ReplacesDetail && room.Height >= 2*screen.DenseBelow {
		return beneath.ViewBeside(f, room, func(side screen.Area) []string { return b.box(formAt(side.Width), side) })
	}
	length, _ := shape.Text.Len()
	upper, lower := room.Split(max(room.Height-length-2, paint.MinBoxHeight))
	if shape.ReplacesDetail || lower.Height < paint.MinBoxHeight {
		return b.box(shape, room)
	}
	lines := append(b.Beneath.View(f, upper), b.box(shape, lower)...)
	return append(lines, make([]string, room.Height-len(lines))...)
}

func (b *Base) box(shape Form, room screen.Area) []string {
	var view scroll.View
	inner, theme := max(room.Height-2, 0), b.Env.Theme
	view.EndAt(shape.focus, inner)
	window := view.Show(shape.Text, inner)
	b.Clipped = window.Above+window.Below > 0
	box := paint.Box{
		Title: theme.Urgent.Paint(shape.Title), Note: theme.Muted.Paint(paint.Dotted(shape.Note, window.Note())),
		Ink: theme.Urgent, Width: room.Width,
	}
	return box.Around(window.Lines, room.Height)
}

// Cancel is the action that closes a dialog.
func Cancel(closeIt func()) screen.Action {
	return screen.Action{Binding: screen.Fixed("cancel", "esc"), Run: screen.Do(closeIt)}
}

// Close is [Cancel] for a dialog whose closing undoes nothing.
func Close(closeIt func()) screen.Action {
	return screen.Action{Binding: screen.Fixed("close", "esc"), Run: screen.Do(closeIt)}
}

// NewLine is the action that breaks a line in a text box, where enter submits.
func NewLine(breakLine func()) screen.Action {
	return screen.Action{Binding: screen.Fixed("new line", "ctrl+j", "alt+enter"), Run: screen.Do(breakLine)}
}

// Arrows are the actions that move through a list with the arrow keys.
func Arrows(move func(by int)) []screen.Action {
	return []screen.Action{
		{Binding: screen.Fixed("choose", "up"), KeyHint: "↑↓", Run: screen.Do(func() { move(-1) })},
		{Binding: screen.Fixed("", "down"), Run: screen.Do(func() { move(1) })},
	}
}

// Scrolling returns the actions that scroll the screen beneath.
func (b *Base) Scrolling() []screen.Action {
	var scrolling []screen.Action
	for _, action := range b.Beneath.Actions() {
		switch action.Name {
		case screen.ScrollDown.Name, screen.ScrollUp.Name, screen.PageDown.Name, screen.PageUp.Name:
			action.Hint = ""
			scrolling = append(scrolling, action)
		}
	}
	return scrolling
}
