package ui

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// dialog takes every key until it closes. It stays open when its request ends,
// or the rest of a sentence would land on the next request as commands.
type dialog interface {
	press(d *dashboard, key tea.KeyMsg) tea.Cmd
	form(d *dashboard, layout page.Layout) form
}

// form is how a dialog looks.
type form struct {
	title string
	lines []string
	// focus is the line to keep in view.
	focus int
	hints []hint
	// why it cannot be submitted now, or nothing.
	why string
	// standsIn says that it takes the detail's place, rather than going beneath it.
	standsIn bool
}

var cancelHint = hint{"esc", "cancel"}

// textDialog asks for one line of text.
type textDialog struct {
	field
	title, verb string
	required    bool
	blocked     func() string
	submit      func(text string) tea.Cmd
	sending     bool
	// runOn says that the text followed the dialog's key as one word, as when
	// "Do it" is typed in the wrong pane.
	runOn bool
}

func (t *textDialog) press(d *dashboard, key tea.KeyMsg) tea.Cmd {
	text := strings.TrimSpace(t.Value())
	switch {
	case key.Type == tea.KeyEsc:
		d.dialog = nil
	case t.sending:
	case key.Type != tea.KeyEnter:
		t.runOn = t.runOn || t.Value() == "" && len(key.Runes) == 1 && d.guard.Spelling(d.now)
		t.edit(key)
	case t.runOn:
		t.runOn = false
		d.refuse("That began like typing meant for another pane; press enter again to " + t.verb)
	case text == "" && t.required:
		d.refuse("Type something first, or press esc")
	default:
		return d.perform(key, action{keyguard.Free, t.blocked, func() tea.Cmd { return t.submit(text) }})
	}
	return nil
}

// send closes the dialog only once do has worked, so that a failure loses no text.
func (t *textDialog) send(d *dashboard, verb string, do func(context.Context) error, succeeded func() tea.Cmd) tea.Cmd {
	t.sending = true
	attempt := d.attempt(verb, do, func() tea.Cmd {
		if d.dialog == t {
			d.dialog = nil
		}
		return succeeded()
	})
	return func() tea.Msg {
		report, _ := attempt().(resultMsg)
		return resultMsg(func() tea.Cmd {
			t.sending = false
			return report()
		})
	}
}

func (t *textDialog) form(_ *dashboard, layout page.Layout) form {
	lines, focus := t.lines(layout.Theme, layout.Width-2)
	return form{
		title: paint.Line(t.title), lines: paint.Hang(layout.Key.Paint("› "), "  ", lines), focus: focus,
		hints: []hint{{"enter", t.verb}, cancelHint}, why: action{blocked: t.blocked}.why(),
	}
}

// pressInList handles the keys that every list of choices shares. at is the
// cursor among count choices, and pick ticks the one that it is on.
func (d *dashboard) pressInList(key tea.KeyMsg, at *int, count int, pick func()) tea.Cmd {
	name := keymap.Name(key)
	step := func(by int) tea.Cmd {
		return d.perform(key, local(keyguard.Free, func() { *at = min(max(*at+by, 0), count-1) }))
	}
	switch action := d.keys.Action(name); {
	case key.Type == tea.KeyEsc:
		d.dialog = nil
		d.panel.zoom(false)
	case key.Type == tea.KeyDown || action == keymap.Down:
		return step(1)
	case key.Type == tea.KeyUp || action == keymap.Up:
		return step(-1)
	case key.Type == tea.KeySpace:
		return d.perform(key, local(keyguard.Calm, pick))
	case len(name) == 1 && name[0] >= '1' && int(name[0]-'1') < min(count, 9):
		return d.perform(key, local(keyguard.Calm, func() {
			*at = int(name[0] - '1')
			pick()
		}))
	case action == keymap.ScrollDown || action == keymap.ScrollUp || action == keymap.PageDown || action == keymap.PageUp:
		return d.perform(key, d.action(action))
	default:
		d.pressUnbound(key)
	}
	return nil
}

// choiceMark is what stands before one choice of a list.
func choiceMark(theme *paint.Theme, current, several, chosen bool) string {
	pointer, ink := "  ", theme.Muted
	if current {
		pointer = theme.Key.Paint("› ")
	}
	if chosen {
		ink = theme.Key
	}
	return pointer + ink.Paint(page.Tick(several, chosen))
}
