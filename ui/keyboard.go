package ui

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// keyboard takes each key, through the key guard, to an action or a text box of the top screen.
type keyboard struct {
	env   *screen.Env
	guard keyguard.Guard[subject]
	// waiting is the press that counts if the guard sees nothing follow it.
	waiting press
	// explained are the foreign letters whose guessed meaning the person has been told.
	explained []string
}

// subject is what the key guard judges a press against.
type subject struct {
	top   screen.Screen
	shown screen.Shown
}

// press is a bound key, and its action when it was pressed.
type press struct {
	key    string
	action screen.Action
	// guessedFrom is the foreign letter that was taken for the key, if the terminal did not say so.
	guessedFrom string
}

// find returns the press of a key, if the top screen has an action for it.
func (k *keyboard) find(key string) (press, bool) {
	action, bound := screen.ByKey(k.env.Stack.ActionsOn(k.env.Stack.Top()), k.env.Keys, key)
	return press{key: key, action: action}, bound
}

// findLatin is find for the key that a letter of another layout stands for.
func (k *keyboard) findLatin(key, place string) (press, bool) {
	latin, guessed := keymap.Latin(key, place)
	found, bound := k.find(latin)
	if guessed {
		found.guessedFrom = key
	}
	return found, bound
}

func (k *keyboard) take(key tty.Key) tea.Cmd {
	now := k.env.Loop.Now()
	k.env.Loop.NoteInput()
	if k.guard.Waiting() {
		switch {
		case key.Repeat:
			return nil
		case key.Type == tea.KeyUp || key.Type == tea.KeyDown:
			// No word goes on with these, so the press was meant, for what is still selected.
			k.guard.Drop()
			return tea.Batch(k.runWaiting(), k.take(key))
		}
		k.guard.NoteTyping(now)
		defer k.env.Notice.Warn(keyguard.Typing.Why()) // last, since this key's own action may clear the notice
	}
	several := key.Paste || len(key.Runes) > 1
	if key.Burst || several {
		k.guard.NoteTyping(now)
	}
	if key.Type == tea.KeyCtrlC {
		return tea.Quit
	}
	found, bound := k.find(key.Name)
	if !bound && key.Type == tea.KeyCtrlJ {
		found, bound = k.find("enter") // tmux sends the keypad's Enter so
	}
	if key.Type == tea.KeyCtrlB && bound && found.action.Needs == keyguard.Nothing {
		k.guard.NoteTyping(now) // it is also tmux's prefix, and a "d" after it would mean detach
	}
	if bound && !several {
		return k.judge(found, key.Repeat)
	}
	if input, ok := k.env.Stack.Top().(screen.TextTaker); ok && input.Type(key.KeyMsg, k.guard.MidWord(now)) {
		return nil
	}
	if several {
		k.takeSeveral(key)
	} else if found, bound = k.findLatin(key.Name, key.Place); bound {
		return k.judge(found, key.Repeat)
	} else {
		k.takeUnbound(key)
	}
	return nil
}

// takeSeveral takes characters that came at once. A slow link can bunch up real
// moves, or a filter or a search and its words; anything else is a paste.
func (k *keyboard) takeSeveral(keys tty.Key) {
	isText := func(r rune) bool {
		found, _ := k.find(string(r))
		return found.action.Name != screen.Down.Name && found.action.Name != screen.Up.Name
	}
	if !keys.Paste && !slices.ContainsFunc(keys.Runes, isText) {
		for _, r := range keys.Runes {
			move, _ := k.find(string(r))
			k.judge(move, false)
		}
		return
	}
	if !keys.Paste {
		if first, _ := k.find(string(keys.Runes[0])); first.action.Searches {
			k.run(first.action)
			k.take(tty.KeyOf(tea.KeyMsg{Type: tea.KeyRunes, Runes: keys.Runes[1:], Paste: true}))
			return
		}
	}
	k.env.Notice.Warn(keyguard.Typing.Why())
}

// takeUnbound takes a key that the top screen has no use for. A character may be
// stray typing, and a control key the prefix of a command for tmux, Screen or an editor.
func (k *keyboard) takeUnbound(key tty.Key) {
	if len(key.Runes) > 0 || key.Type == tea.KeyBackspace || strings.HasPrefix(key.Name, "ctrl+") {
		k.guard.NoteTyping(k.env.Loop.Now())
	}
	latin, _ := keymap.Latin(key.Name, key.Place)
	binding, elsewhere := k.env.Keys.Find(cmp.Or(latin, key.Name))
	_, modal := k.env.Stack.Top().(screen.Modal)
	switch hint := k.capsLockHint(cmp.Or(latin, key.Name)); {
	case elsewhere && !modal:
		k.env.Notice.Warn("Not in this view: " + binding.Help + hint)
	case hint != "":
		k.env.Notice.Warn(key.Name + " is no key here" + hint)
	case keymap.IsForeign(key.Name):
		k.env.Notice.Warn(key.Name + " is no key here. Switch to a Latin keyboard layout")
	}
}

// capsLockHint ends the notice for a capital that did nothing, if its small letter would do something.
func (k *keyboard) capsLockHint(key string) string {
	if small := strings.ToLower(key); small != key && utf8.RuneCountInString(key) == 1 {
		if found, bound := k.find(small); bound && found.action.Off == "" {
			return ". Is Caps Lock on?"
		}
	}
	return ""
}

// judge is the one way from a key to its action. A key that does nothing says why.
func (k *keyboard) judge(p press, repeat bool) tea.Cmd {
	// A text box's enter needs nothing of the guard, and yet it sends.
	if repeat && (p.action.Needs > keyguard.Nothing || p.key == "enter") {
		k.env.Notice.Warn(keyguard.Repeated.Why())
		return nil
	}
	switch verdict := k.guard.Press(p.key, p.action.Needs, k.env.Loop.Now()); {
	case verdict != keyguard.Typing && p.action.Off != "":
		k.guard.Drop()
		k.env.Notice.Warn(p.action.Off + k.capsLockHint(p.key))
	case verdict == keyguard.Act, verdict == keyguard.Wait && p.action.OpensTextBox:
		k.guard.Drop()
		return k.run(p.action)
	case verdict == keyguard.Wait:
		k.waiting = p
		k.env.Notice.Pending(cmp.Or(p.action.Hint, p.key))
	default:
		k.env.Notice.Warn(verdict.Why())
	}
	return nil
}

// wake runs the press that waits, if its time has come.
func (k *keyboard) wake() tea.Cmd {
	if !k.guard.Due(k.env.Loop.Now()) {
		return nil
	}
	return k.runWaiting()
}

// runWaiting runs the action of the press that waited, unless it would now change something else.
// A wrong guess at a layout must not decide, so the first press of such a letter only says what it would do.
func (k *keyboard) runWaiting() tea.Cmd {
	now, bound := k.find(k.waiting.key)
	switch letter := k.waiting.guessedFrom; {
	case !bound || now.action.Name != k.waiting.action.Name || now.action.Changes() != k.waiting.action.Changes():
		k.env.Notice.Warn(keyguard.Changed.Why())
	case letter != "" && !slices.Contains(k.explained, letter):
		k.explained = append(k.explained, letter)
		k.env.Notice.Warn("On this keyboard layout, " + letter + " is taken for " + now.key + ". Press it again to " + cmp.Or(now.action.Hint, "go on"))
	default:
		return k.run(now.action)
	}
	return nil
}

// forgetIfDone lets go of a press that no longer waits, whose action can hold on to a request of megabytes.
func (k *keyboard) forgetIfDone() {
	if !k.guard.Waiting() {
		k.waiting = press{}
	}
}

// keysChanged is for new bindings, under which a key that waits, or is about to be pressed, may mean something else.
func (k *keyboard) keysChanged() {
	if k.guard.Waiting() {
		k.guard.Drop()
		k.env.Notice.Warn(keyguard.Changed.Why())
	}
	k.guard.Restart(k.env.Loop.Now())
	k.explained = nil
}

func (k *keyboard) run(action screen.Action) tea.Cmd {
	if action.Off != "" {
		k.env.Notice.Warn(action.Off)
		return nil
	}
	k.env.Notice.Clear()
	return action.Run()
}
