// Package editor is the dashboard's one text editor. Bubbles' textarea does the
// editing. The text is drawn here, so that it passes through the sanitiser like all other text.
package editor

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

// Editor is some text and a cursor in it.
type Editor struct {
	area    textarea.Model
	oneLine bool
}

// New returns an editor for several lines, with the cursor after text.
func New(text string) *Editor {
	area := textarea.New()
	area.KeyMap.Paste.SetEnabled(false)         // it would run a clipboard program
	area.KeyMap.InsertNewline.SetEnabled(false) // enter belongs to the screen
	area.MaxHeight, area.MaxWidth = 0, 0
	area.Prompt, area.ShowLineNumbers = "", false
	area.Cursor.SetMode(cursor.CursorStatic)
	area.SetValue(text)
	area.Focus()
	return &Editor{area: area}
}

// NewLine returns an editor for one line, in which a pasted line break becomes a space.
func NewLine(text string) *Editor {
	e := New(text)
	e.oneLine = true
	return e
}

// Text returns what has been typed.
func (e *Editor) Text() string { return e.area.Value() }

// Edit applies a key. It reports whether all of a paste fitted, since textarea has a limit on lines.
func (e *Editor) Edit(key tea.KeyMsg) (fitted bool) {
	if key.Type != tea.KeyRunes || key.Alt {
		e.area, _ = e.area.Update(key)
		return true
	}
	// Inserted directly, since textarea would take the letters "end" for that key.
	lineBreak := "\n"
	if e.oneLine {
		lineBreak = " "
	}
	text := strings.NewReplacer("\r\n", lineBreak, "\r", lineBreak, "\n", lineBreak).Replace(string(key.Runes))
	wanted := e.area.LineCount() + strings.Count(text, "\n")
	e.area.InsertString(text)
	return e.area.LineCount() == wanted
}

// BreakLine starts a new line at the cursor.
func (e *Editor) BreakLine() { e.Edit(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\n'}}) }

// Lines returns the wrapped text, and the index of the line with the cursor.
func (e *Editor) Lines(theme *paint.Theme, width int) (lines []string, cursorLine int) {
	return e.MarkedLines(theme, width, Marks{})
}

// Marks go before the first line, each later line, and each piece that a line wraps into. They are painted, and of one width.
type Marks struct{ First, Later, Wrapped string }

// MarkedLines is [Editor.Lines] with a mark before each.
func (e *Editor) MarkedLines(theme *paint.Theme, width int, marks Marks) (lines []string, cursorLine int) {
	width -= paint.Width(marks.First)
	// Up and down move by textarea's own wrapping, which is also very slow when its lines are wide.
	e.area.SetWidth(width)
	mark := marks.First
	for row, line := range strings.Split(e.Text(), "\n") {
		spans := []paint.Span{{Text: paint.Line(line)}}
		if row == e.area.Line() {
			info := e.area.LineInfo()
			text, at := append([]rune(line), ' '), info.StartColumn+info.ColumnOffset
			before := paint.Span{Text: paint.Line(string(text[:at]))}
			under := paint.Span{Text: paint.Line(string(text[at])), Ink: theme.Cursor}
			cursorLine = len(lines) + len(paint.Wrap(width, before, under)) - 1
			spans = []paint.Span{before, under, {Text: paint.Line(string(text[at+1:]))}}
		}
		lines, mark = append(lines, paint.Hang(mark, marks.Wrapped, paint.Wrap(width, spans...))...), marks.Later
	}
	return lines, cursorLine
}
