package dialog

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/notice"
)

// Typing keeps a text box from submitting what was meant for another pane. The zero value is for one that has just opened.
type Typing struct {
	// Begun says that a key has reached the text.
	Begun bool
	// stray says that the text followed the dialog's key as one word, as when "Do it" is typed in the wrong pane.
	stray bool
	// warned says that the person has been told so, and has typed nothing since.
	warned bool
}

// Note records a key. followsAtOnce says that it starts the text, as soon after the dialog's key as the letters of a word come.
func (t *Typing) Note(key tea.KeyMsg, followsAtOnce bool) {
	t.Begun, t.warned = true, false
	t.stray = t.stray || followsAtOnce && len(key.Runes) == 1
}

// EnterNeeds is what the key guard must ask of enter, which may be a repeat of the one that opened the box or brought the warning.
func (t *Typing) EnterNeeds() keyguard.Need {
	if !t.Begun || t.warned {
		return keyguard.NoRepeat
	}
	return keyguard.Nothing
}

// WarnIfStray is called on enter. It reports whether it has asked for a second one.
func (t *Typing) WarnIfStray(n *notice.Notice, verb string) bool {
	if !t.stray || t.warned {
		return false
	}
	t.warned = true
	n.Warn("That began like typing meant for another pane; press enter again to " + verb)
	return true
}
