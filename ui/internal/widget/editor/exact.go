package editor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	// tabSign stands for a tab in the [Editor], which would turn one into spaces.
	tabSign = '␉'
	// maxInPlace is the most bytes that are edited without a lag after each key.
	maxInPlace = 16 << 10
)

// Exact is a text that is being edited. It is always exactly what it was given, but for what was typed.
type Exact struct {
	// Input is for drawing. It is nil if an [Editor] cannot hold the text, which is then in fixed.
	Input *Editor
	fixed string
}

// NewExact returns a text with the cursor at its end.
func NewExact(text string) Exact {
	if len(text) <= maxInPlace {
		if t := (Exact{Input: New(showTabs(text))}); t.String() == text {
			return t
		}
	}
	return Exact{fixed: text}
}

func showTabs(s string) string { return strings.ReplaceAll(s, "\t", string(tabSign)) }

func (t Exact) String() string {
	if t.Input == nil {
		return t.fixed
	}
	return strings.ReplaceAll(t.Input.Text(), string(tabSign), "\t")
}

// WhyFixed says why a text with no Input cannot be edited in place. noun names it, as "command" does.
func (t Exact) WhyFixed(noun string) string {
	if len(t.fixed) > maxInPlace {
		return "This " + noun + " is too long to edit here"
	}
	return "This " + noun + " has characters that cannot be edited here"
}

// Edit applies a key, and reports false if that would not have come out as it was typed or pasted.
func (t *Exact) Edit(key tea.KeyMsg) bool {
	if key.Type == tea.KeyTab {
		key = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\t'}}
	}
	typed, before := string(key.Runes), t.String()
	if strings.ContainsFunc(typed, isLost) || len(typed) > 0 && len(before)+len(typed) > maxInPlace {
		return false
	}
	key.Runes = []rune(showTabs(typed))
	if !t.Input.Edit(key) {
		*t = NewExact(before)
		return false
	}
	return true
}

// EditOrAppend applies a key. What [Exact.Edit] would leave out goes at the end, where the person's editor can reach it.
func (t *Exact) EditOrAppend(key tea.KeyMsg) {
	if !t.Edit(key) {
		*t = NewExact(t.String() + strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes)))
	}
}

// isLost reports whether the [Editor] would drop a character, or read it back as another.
func isLost(r rune) bool {
	return r == tabSign || r == utf8.RuneError || unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r)
}
