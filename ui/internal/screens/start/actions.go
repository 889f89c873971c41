package start

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor/external"
)

const errorKey = "ctrl+o"

func (f *form) Actions() []screen.Action {
	if f.inEditor {
		return nil // any key that comes now was typed for the editor
	}
	enter := screen.Action{Binding: screen.Fixed("start", "enter"), Needs: f.typing.EnterNeeds(), Off: whyOff(f.Env), Run: f.submit}
	if !f.typing.Begun {
		enter.Needs = keyguard.TimeToRead // "n" and enter may be an answer that was meant for another pane
	}
	actions := []screen.Action{enter, dialog.Cancel(func() { f.Env.Stack.Close(f) })}
	if f.failure != nil {
		actions = append(actions, f.key("error", func() { f.Env.Stack.Open(&failurePage{env: f.Env, text: f.failure.Error()}) }, errorKey))
	}
	if f.kept {
		actions = append(actions, f.key("discard", f.discard, "ctrl+x"))
	}
	return slices.Concat(actions, f.fieldActions(), []screen.Action{
		f.key("", func() { f.move(-1) }, "shift+tab"),
		external.Action(f.openEditor),
	})
}

// fieldActions are those of the field that has the cursor.
func (f *form) fieldActions() []screen.Action {
	next := f.key("next", func() { f.move(1) }, "tab")
	up, down := f.key("", func() { f.move(-1) }, "up"), f.key("", func() { f.move(1) }, "down")
	switch f.at {
	case folderRow:
		up, down = f.key("choose", func() { f.folder.choose(-1) }, "up"), f.key("", f.chooseFolder, "down")
		up.KeyHint = "↑↓"
		return []screen.Action{f.key("complete, next", f.completeFolder, "tab"), up, down}
	case promptRow:
		actions := []screen.Action{next, f.key("new line", f.breakLine, "ctrl+j", "alt+enter")}
		if f.prompt.Input != nil && strings.Contains(f.prompt.String(), "\n") {
			return actions // the arrows move among its lines
		}
		return append(actions, up, down)
	case branchRow:
		return []screen.Action{next, up, down}
	default:
		right := f.key("choose", func() { f.turn(1) }, "right", "space")
		right.KeyHint = "←→"
		return []screen.Action{next, right, f.key("", func() { f.turn(-1) }, "left"), up, down}
	}
}

// key returns the action for keys that only change the form.
func (f *form) key(hint string, change func(), keys ...string) screen.Action {
	return screen.Action{Binding: screen.Fixed(hint, keys...), Run: screen.Do(func() {
		f.typing.Begun, f.held = true, nil
		change()
	})}
}

func (f *form) Type(key tea.KeyMsg, midWord bool) bool {
	if f.inEditor {
		return true
	}
	f.typing.Note(key, midWord && !f.typing.Begun)
	f.held = nil
	switch f.at {
	case folderRow:
		f.folder.edit(key)
	case promptRow:
		f.editPrompt(key)
	case branchRow:
		f.branch.Edit(key)
	default:
		f.Env.Notice.Warn("Choose with ← and →")
	}
	return true
}

func (f *form) move(by int) { f.at = (f.at + field(by) + fieldCount) % fieldCount }

// turn changes the choice in the agent's row, or the last row.
func (f *form) turn(by int) {
	if count := len(f.agents); f.at == stayRow {
		f.stay = !f.stay
	} else if count > 0 {
		f.agent = f.agents[(max(slices.Index(f.agents, f.agent), 0)+by+count)%count]
	}
}

// chooseFolder goes down the list, or to the next field if there is no list.
func (f *form) chooseFolder() {
	switch {
	case f.folder.waiting():
		f.held = screen.Do(f.chooseFolder)
	case len(f.folder.choices()) == 0:
		f.move(1)
	default:
		f.folder.choose(1)
	}
}

func (f *form) completeFolder() {
	if f.folder.waiting() {
		f.held = screen.Do(f.completeFolder)
		return
	}
	switch f.folder.complete() {
	case whole:
		f.move(1)
	case ambiguous:
		f.Env.Notice.Warn("Type more, or choose with ↓")
	case noMatch:
		f.Env.Notice.Warn("No folder begins like that")
	case extended:
	}
}

// discard drops a form that was kept, and opens the next.
func (f *form) discard() {
	f.done = true
	f.Env.Stack.Close(f)
	f.Env.Stack.Open(newForm(f.Env, f.offer))
}

func (f *form) submit() tea.Cmd {
	switch off := whyOff(f.Env); {
	case off != "" || f.Env.Launch == nil: // the settings have changed since the form opened
		f.Env.Notice.Warn(cmp.Or(off, cannotStart))
	case f.typing.WarnIfStray(f.Env.Notice, "start"):
	case f.folder.value() == "":
		f.at = folderRow
		f.Env.Notice.Warn("Type a folder first, or press esc")
	case !f.ready:
		f.held = f.submit
	default:
		f.done = true
		f.Env.Stack.Close(f)
		return begin(f.Env, f.session(), f.offer.from)
	}
	return nil
}
