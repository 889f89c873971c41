package edit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/widget/editor"
)

const (
	// tabSign stands for a tab in the box, whose editor would turn one into spaces.
	tabSign = '␉'
	// maxInPlace is the most bytes that the box edits without a lag after each key.
	maxInPlace = 16 << 10
)

// text is a command that is being edited. It is always exactly what it was given, but for what was typed.
type text struct {
	// input is nil if the box cannot hold the command, which is then in fixed.
	input *editor.Editor
	fixed string
}

func newText(command string) text {
	if len(command) <= maxInPlace {
		if t := (text{input: editor.New(showTabs(command))}); t.String() == command {
			return t
		}
	}
	return text{fixed: command}
}

func showTabs(s string) string { return strings.ReplaceAll(s, "\t", string(tabSign)) }

func (t text) String() string {
	if t.input == nil {
		return t.fixed
	}
	return strings.ReplaceAll(t.input.Text(), string(tabSign), "\t")
}

// whyFixed says why the command cannot be edited in the box.
func (t text) whyFixed() string {
	if len(t.fixed) > maxInPlace {
		return "This command is too long to edit here"
	}
	return "This command has characters that cannot be edited here"
}

// edit applies a key, and reports false if that would not have come out as it was typed or pasted.
func (t *text) edit(key tea.KeyMsg) bool {
	if key.Type == tea.KeyTab {
		key = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\t'}}
	}
	typed, before := string(key.Runes), t.String()
	if strings.ContainsFunc(typed, isLost) || len(typed) > 0 && len(before)+len(typed) > maxInPlace {
		return false
	}
	key.Runes = []rune(showTabs(typed))
	if !t.input.Edit(key) {
		*t = newText(before)
		return false
	}
	return true
}

// isLost reports whether the box would drop a character, or read it back as another.
func isLost(r rune) bool {
	return r == tabSign || r == utf8.RuneError || unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r)
}
