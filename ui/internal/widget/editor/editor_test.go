package editor_test

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
)

func typed(text string) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)} }

func TestTextIsEditedAndDrawnSafely(t *testing.T) {
	t.Parallel()
	e := editor.New("")
	for _, key := range []tea.KeyMsg{typed("one\r\ntwo\u202e"), {Type: tea.KeyUp}, {Type: tea.KeyHome}, typed("end"), {Type: tea.KeySpace, Runes: []rune{' '}}} {
		e.Edit(key)
	}
	lines, cursorLine := e.Lines(&paint.Theme{Cursor: "^"}, 40)
	if want := []string{"end ^o\x1b[0mne", "two<U+202E>"}; e.Text() != "end one\ntwo\u202e" || cursorLine != 0 || strings.TrimSpace(lines[0]) != want[0] || lines[1] != want[1] {
		t.Errorf("%q is drawn as %q with the cursor on line %d, want %q", e.Text(), lines, cursorLine, want)
	}
}

func TestOneLineStaysOneLine(t *testing.T) {
	t.Parallel()
	e := editor.NewLine("a")
	e.Edit(typed("\nb"))
	e.Edit(tea.KeyMsg{Type: tea.KeyEnter})
	if e.Text() != "a b" {
		t.Errorf("the text is %q", e.Text())
	}
}

func TestUpMovesThroughALineThatWraps(t *testing.T) {
	t.Parallel()
	e := editor.New("first words and then the last ones")
	_, before := e.Lines(&paint.Theme{}, 22)
	e.Edit(tea.KeyMsg{Type: tea.KeyUp})
	if _, after := e.Lines(&paint.Theme{}, 22); before != 1 || after != 0 {
		t.Errorf("the cursor went from line %d to line %d, want from 1 to 0", before, after)
	}
}

func BenchmarkKeyAfterALongPaste(b *testing.B) {
	e := editor.New(strings.Repeat("word ", 20_000))
	for b.Loop() {
		e.Edit(tea.KeyMsg{Type: tea.KeyBackspace})
		e.Lines(&paint.Theme{}, 80)
	}
}
