package ui

import (
	"context"
	"io"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/sys/termkind"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/bars"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/custom"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// dashboard is the one Bubble Tea model, and a router. It gives updates to the
// store, and keys to the keyboard, and draws the top screen.
type dashboard struct {
	env         *screen.Env
	connections *store.Connections
	commands    *custom.Runner
	bars        bars.Bars
	keyboard    keyboard
	terminal    terminal

	options  Options
	bindings []keymap.Binding
	// light says what the terminal's background is, and asked that the terminal has been asked.
	light, asked bool

	width, height int
	frame         screen.Frame
	drawn         string
	wakeAt        time.Time
}

// wakeMsg says that a time that was asked for has come.
type wakeMsg struct{}

func newDashboard(ctx context.Context, t terminal, spawn func(func(context.Context)) context.CancelFunc) *dashboard {
	env := screen.NewEnv(ctx)
	env.Loop.Begin(t.clock()) // a notice about the first options lasts from now
	tabs, bindings := install(env, t.canSuspend)
	d := &dashboard{
		env: env, connections: store.NewConnections(env.Store, spawn), bars: bars.Bars{Env: env, Tabs: tabs},
		keyboard: keyboard{env: env}, terminal: t, bindings: bindings, light: t.light,
	}
	d.commands = custom.NewRunner(env)
	env.Clipboard, env.Away, env.Stack.Custom = d.copy, d.connections.Pause, d.commands.Actions
	return d
}

// Init implements [tea.Model].
func (d *dashboard) Init() tea.Cmd { return tea.Batch(d.enableMouse(), d.askBackground()) }

// View implements [tea.Model]. Update draws, since the guard must know what was shown.
func (d *dashboard) View() string { return d.drawn }

// Update implements [tea.Model].
func (d *dashboard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	now := d.terminal.clock()
	d.env.Loop.Begin(now)
	handled := d.handle(msg, now)
	top := d.env.Stack.Top()
	calls := tea.Batch(d.env.Sync(), d.env.Store.Answers.ReadBack())
	waited := d.keyboard.guard.Waiting()
	d.draw()
	d.keyboard.guard.Show(subject{top, d.frame.Shown}, d.frame.Legible, now)
	if waited && !d.keyboard.guard.Waiting() {
		d.env.Notice.Warn(keyguard.Changed.Why())
		d.draw()
	}
	d.keyboard.forgetIfDone()
	return d, tea.Batch(handled, calls, d.schedule(now))
}

func (d *dashboard) draw() {
	d.frame.Reset()
	d.drawn = d.bars.View(&d.frame, d.width, d.height)
}

func (d *dashboard) handle(msg tea.Msg, now time.Time) tea.Cmd {
	switch msg := msg.(type) {
	case store.Arrivals:
		return d.receive(msg, now)
	case loop.Result:
		return msg()
	case changeMsg:
		return d.change(msg)
	case tty.Key:
		return tea.Batch(d.keyboard.take(msg), d.connections.ReportPresence())
	case tea.MouseMsg:
		if msg.Action == tea.MouseActionPress {
			d.env.Loop.NoteInput()
			d.frame.Point(msg)
			return d.connections.ReportPresence()
		}
	case tea.WindowSizeMsg:
		d.width, d.height = msg.Width, msg.Height
		d.keyboard.guard.Restart(now)
	case tea.FocusMsg, tea.BlurMsg:
		d.keyboard.guard.Restart(now)
	case tea.ResumeMsg:
		d.keyboard.guard.Restart(now)
		return d.enableMouse()
	case wakeMsg:
		return d.keyboard.wake()
	case tty.BackgroundMsg:
		d.light = msg.Light
		d.env.Theme = d.theme()
	}
	return nil
}

// schedule asks to be woken when the next thing is due.
func (d *dashboard) schedule(now time.Time) tea.Cmd {
	due := d.keyboard.guard.DueAt()
	if !due.IsZero() && !due.After(now) {
		return d.terminal.sleep(0)
	}
	d.env.Loop.WakeAt(due)
	next := d.env.Loop.Next()
	if next.IsZero() || d.wakeAt.After(now) && !d.wakeAt.After(next) {
		return nil
	}
	d.wakeAt = next
	return d.terminal.sleep(next.Sub(now))
}

func (d *dashboard) receive(arrivals store.Arrivals, now time.Time) tea.Cmd {
	var alerts []tea.Cmd
	for _, arrival := range arrivals {
		if !d.connections.Apply(arrival) {
			continue
		}
		if arrival.Update.Reset && arrival.Machine == d.frame.Shown.Row.Machine {
			d.keyboard.guard.Restart(now)
		}
		if alert := arrival.Update.Alert; alert != nil {
			alerts = append(alerts, d.raise(arrival.Machine, *alert))
		}
	}
	return tea.Batch(alerts...)
}

func (d *dashboard) raise(machine string, alert model.Alert) tea.Cmd {
	if machine != "" {
		alert.Title = machine + ": " + alert.Title
	}
	out, options := d.terminal.out, d.options
	return loop.Attempt(d.env.Loop, func(ctx context.Context) error {
		var sequence string
		if options.Notify && options.Notifier != nil {
			options.Notifier(ctx, alert)
		} else if options.Notify {
			sequence = termkind.Identify(os.Getenv, "").Notification(alert)
		}
		if options.Bell {
			sequence += termkind.Bell
		}
		_, err := io.WriteString(out, sequence)
		return err
	}, func(error) tea.Cmd { return nil }) // a terminal that has gone ends the program anyway
}
