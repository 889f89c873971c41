package ui

import (
	textcursor "github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

// field is one line of text being edited. It is drawn here rather than by
// Bubbles, so that it wraps and passes through the sanitiser like all other text.
type field struct{ textinput.Model }

func newField(value string) field {
	input := textinput.New()
	input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program
	input.Cursor.SetMode(textcursor.CursorStatic)
	input.SetValue(value)
	input.Focus()
	return field{input}
}

func (f *field) edit(key tea.KeyMsg) { f.Model, _ = f.Update(key) }

// lines returns the wrapped text, and which line holds the cursor.
func (f *field) lines(theme *paint.Theme, width int) (lines []string, focus int) {
	text, at := append([]rune(f.Value()), ' '), f.Position()
	before := paint.Span{Text: paint.Line(string(text[:at]))}
	cursor := paint.Span{Text: paint.Line(string(text[at])), Ink: theme.Cursor}
	after := paint.Span{Text: paint.Line(string(text[at+1:]))}
	return paint.Wrap(width, before, cursor, after), len(paint.Wrap(width, before, cursor)) - 1
}

// filter narrows every view to the rows that match its words.
type filter struct {
	field
	editing bool
}

func (d *dashboard) openFilter() {
	d.filter.editing = true
	d.panel.zoom(false)
}

func (d *dashboard) clearFilter() {
	d.filter = filter{field: newField("")}
	d.rows.Filter("")
}

func (d *dashboard) editFilter(key tea.KeyMsg) {
	switch key.Type {
	case tea.KeyEnter:
		d.filter.editing = false
	case tea.KeyEsc:
		d.clearFilter()
	case tea.KeyDown:
		d.move(1)
	case tea.KeyUp:
		d.move(-1)
	default:
		d.filter.edit(key)
		d.rows.Filter(d.filter.Value())
	}
}
