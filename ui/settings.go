package ui

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/custom"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// changeMsg is one step of [Options.Changes].
type changeMsg struct {
	options Options
	err     error
}

// configure applies options, or returns their mistake and changes nothing.
func (d *dashboard) configure(options Options) error {
	commands := internalCommands(options.Commands)
	bindings := custom.Bindings(commands, d.bindings)
	keys, err := keymap.New(d.bindings, options.Keys, bindings...)
	if err != nil {
		return err
	}
	if taken := keys.Taken(); taken != "" && taken != d.env.Keys.Taken() {
		d.env.Notice.Warn("Your command " + taken + "; see [keys] in config.toml")
	}
	d.commands.Set(commands, bindings)
	d.options, d.bars.Label = options, options.Label
	d.env.Settings = screen.Settings{
		Theme: d.theme(), Keys: keys, Installed: options.Installed, QuitAfterJump: options.QuitAfterJump,
		Start: options.Start, Launch: options.Launch, Agents: options.Agents, MainCheckout: options.MainCheckout,
		PastSessions: options.PastSessions, Resume: options.Resume,
	}
	d.env.Store.Problems.SetKeys(keys)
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
	d.keyboard.keysChanged()
	var mouse tea.Cmd
	if hadMouse && !d.options.Mouse {
		mouse = tea.DisableMouse
	} else if !hadMouse {
		mouse = d.enableMouse()
	}
	return tea.Batch(mouse, d.askBackground())
}

func (d *dashboard) enableMouse() tea.Cmd {
	if !d.options.Mouse {
		return nil
	}
	return tea.EnableMouseCellMotion
}

// askBackground asks the terminal once, when the theme first depends on its background.
func (d *dashboard) askBackground() tea.Cmd {
	if d.asked || d.terminal.profile == termenv.Ascii || d.options.Theme == ThemeLight || d.options.Theme == ThemeDark {
		return nil
	}
	d.asked = true
	return d.terminal.askBackground
}

func (d *dashboard) theme() *paint.Theme {
	light := d.options.Theme == ThemeLight || d.options.Theme != ThemeDark && d.light
	return paint.NewTheme(paint.Look{Profile: d.terminal.profile, Light: light, ASCII: d.options.ASCII})
}
