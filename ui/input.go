package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
)

const wheelLines = 3

var ignoredBecause = map[keyguard.Verdict]string{
	keyguard.Typing: "Ignored: that looked like typing or a paste",
	keyguard.Held:   "Ignored: the key is held, or was pressed twice too fast",
	keyguard.Unseen: "Ignored: this has only just come up; look, then press again",
}

func (d *dashboard) press(key tea.KeyMsg) tea.Cmd {
	d.pressedAt = d.now
	if !d.guard.DueAt().IsZero() {
		d.guard.Type(d.now) // the press that was in doubt did not stand alone
		d.refuse(ignoredBecause[keyguard.Typing])
	}
	if d.burst() || key.Paste || len(key.Runes) > 1 {
		d.guard.Type(d.now)
	}
	switch {
	case key.Type == tea.KeyCtrlC:
		return tea.Quit
	case d.dialog != nil:
		return d.dialog.press(d, key)
	case d.filter.editing:
		d.editFilter(key)
		return nil
	case key.Paste || len(key.Runes) > 1:
		return d.pressRun(key)
	default:
		return d.pressOne(key)
	}
}

// pressRun takes characters that came at once. A slow link can bunch up real
// moves, or a filter and its words; anything else is a paste.
func (d *dashboard) pressRun(run tea.KeyMsg) tea.Cmd {
	isText := func(r rune) bool {
		action := d.keys.Action(string(r))
		return action != keymap.Down && action != keymap.Up
	}
	switch {
	case run.Paste:
	case !slices.ContainsFunc(run.Runes, isText):
		for _, r := range run.Runes {
			d.pressOne(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
		return nil
	case d.keys.Action(string(run.Runes[0])) == keymap.Filter && !d.help.open:
		d.openFilter()
		d.editFilter(tea.KeyMsg{Type: tea.KeyRunes, Runes: run.Runes[1:]})
		return nil
	}
	d.refuse(ignoredBecause[keyguard.Typing])
	return nil
}

func (d *dashboard) pressOne(key tea.KeyMsg) tea.Cmd {
	name := d.keys.Action(keymap.Name(key))
	if name == "" {
		d.pressUnbound(key)
		return nil
	}
	if d.help.open {
		d.pressInHelp(key, name)
		return nil
	}
	return d.perform(key, d.action(name))
}

func (d *dashboard) pressUnbound(key tea.KeyMsg) {
	if key.Type == tea.KeyRunes || key.Type == tea.KeySpace || key.Type == tea.KeyBackspace {
		d.guard.Type(d.now)
	}
}

// perform is the one way from a key to its effect. A key that does nothing says why.
func (d *dashboard) perform(key tea.KeyMsg, act action) tea.Cmd {
	verdict := d.guard.Press(keymap.Name(key), act.care, d.now)
	run := func() tea.Cmd {
		if why := act.why(); why != "" {
			d.refuse(why)
			return nil
		}
		d.notice = notice{}
		return act.run()
	}
	switch {
	case verdict == keyguard.Act:
		return run()
	case verdict != keyguard.Typing && act.why() != "":
		d.guard.Drop()
		d.refuse(act.why())
	case verdict == keyguard.Wait:
		d.waiting = run
	default:
		d.refuse(ignoredBecause[verdict])
	}
	return nil
}

// point handles the mouse, which selects and scrolls but never decides.
func (d *dashboard) point(mouse tea.MouseMsg) {
	if mouse.Action != tea.MouseActionPress {
		return
	}
	d.pressedAt = d.now
	step := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[mouse.Button]
	switch {
	case step != 0 && (d.dialog != nil || !d.drawn.lists.holds(mouse)):
		d.scroll(step * wheelLines)
	case step != 0:
		d.move(step)
	case mouse.Button == tea.MouseButtonLeft && d.dialog == nil:
		for _, target := range d.drawn.targets {
			if target.holds(mouse) {
				target.click()
			}
		}
	}
}
