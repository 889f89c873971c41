package ui

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// changeMsg is one step of [Options.Changes].
type changeMsg struct {
	options Options
	err     error
}

// configure applies options, or returns their mistake and changes nothing.
func (d *dashboard) configure(options Options) error {
	keys, err := keymap.New(d.bindings, options.Keys)
	if err != nil {
		return err
	}
	d.options, d.bars.Label = options, options.Label
	d.env.Settings = screen.Settings{Theme: d.theme(), Keys: keys, Start: options.Start, QuitAfterJump: options.QuitAfterJump}
	machines := make([]store.Machine, len(options.Hosts))
	for i, m := range options.Hosts {
		machines[i] = store.Machine(m)
	}
	d.connections.Set(machines)
	return nil
}

// change applies options while the dashboard runs.
func (d *dashboard) change(msg changeMsg) tea.Cmd {
	hadMouse, err := d.options.Mouse, msg.err
	if err == nil {
		err = d.configure(msg.options)
	}
	d.env.Store.Problems.SetSettings(err)
	// A key that waits, or is about to be pressed, may mean something else now.
	if d.guard.Waiting() {
		d.guard.Drop()
		d.env.Notice.Warn(keyguard.Changed.Why())
	}
	d.guard.Restart(d.env.Loop.Now())
	var mouse, background tea.Cmd
	if hadMouse && !d.options.Mouse {
		mouse = tea.DisableMouse
	} else if !hadMouse {
		mouse = d.enableMouse()
	}
	if d.needsBackground() {
		isLight := d.terminal.isLight
		background = tty.WithTerminal(func() tea.Msg {
			light := isLight()
			return loop.Result(func() tea.Cmd {
				d.setBackground(light)
				return func() tea.Msg { return tea.ResumeMsg{} } // the screen and the mouse were given up meanwhile
			})
		})
	}
	return tea.Batch(mouse, background)
}

func (d *dashboard) enableMouse() tea.Cmd {
	if !d.options.Mouse {
		return nil
	}
	return tea.EnableMouseCellMotion
}

// needsBackground reports whether the theme depends on a background that the terminal has not been asked for.
func (d *dashboard) needsBackground() bool {
	return d.light == nil && d.terminal.profile != termenv.Ascii && d.options.Theme != ThemeLight && d.options.Theme != ThemeDark
}

func (d *dashboard) setBackground(light bool) {
	d.light = &light
	d.env.Theme = d.theme()
}

func (d *dashboard) theme() *paint.Theme {
	light := d.options.Theme == ThemeLight || d.options.Theme != ThemeDark && d.light != nil && *d.light
	return paint.NewTheme(paint.Look{Profile: d.terminal.profile, Light: light, ASCII: d.options.ASCII})
}
