package ui

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/bars"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/filter"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// dashboard is the one Bubble Tea model, and a router. It gives updates to the
// store, and keys, through the key guard, to the actions of the top screen.
type dashboard struct {
	env         *screen.Env
	connections *store.Connections
	bars        bars.Bars
	terminal    terminal

	options  Options
	bindings []keymap.Binding
	// light says what the terminal's background is, and is nil until it has been asked.
	light *bool

	guard keyguard.Guard[subject]
	// waiting is the press that counts if the guard sees nothing follow it.
	waiting waitingPress

	width, height int
	frame         screen.Frame
	drawn         string
	wakeAt        time.Time
}

// subject is what the key guard judges a press against.
type subject struct {
	top   screen.Screen
	shown screen.Shown
}

// waitingPress is a key, and what its action would have changed when it was pressed.
type waitingPress struct {
	key    string
	target screen.Target
}

// wakeMsg says that a time that was asked for has come.
type wakeMsg struct{}

func newDashboard(ctx context.Context, t terminal, spawn func(func(context.Context)) context.CancelFunc) *dashboard {
	env := screen.NewEnv(ctx)
	tabs, bindings := install(env)
	return &dashboard{
		env: env, connections: store.NewConnections(env.Store, spawn), bars: bars.Bars{Env: env, Tabs: tabs},
		terminal: t, bindings: bindings,
	}
}

// Init implements [tea.Model].
func (d *dashboard) Init() tea.Cmd { return d.enableMouse() }

// View implements [tea.Model]. Update draws, since the guard must know what was shown.
func (d *dashboard) View() string { return d.drawn }

// Update implements [tea.Model].
func (d *dashboard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	now := d.terminal.clock()
	d.env.Loop.Begin(now)
	handled := d.handle(msg, now)
	top := d.env.Stack.Top()
	calls := tea.Batch(top.Sync(false), d.env.Store.Answers.ReadBack())
	waited := d.guard.Waiting()
	d.draw()
	d.guard.Show(subject{top, d.frame.Shown}, d.frame.Legible, now)
	if waited && !d.guard.Waiting() {
		d.env.Notice.Warn(keyguard.Changed.Why())
		d.draw()
	}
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
	case tea.KeyMsg:
		return d.press(msg, now)
	case tea.MouseMsg:
		if msg.Action == tea.MouseActionPress {
			d.env.Loop.NoteInput()
			d.frame.Point(msg)
		}
	case tea.WindowSizeMsg:
		d.width, d.height = msg.Width, msg.Height
		d.guard.Restart(now)
	case tea.FocusMsg, tea.BlurMsg:
		d.guard.Restart(now)
	case tea.ResumeMsg:
		d.guard.Restart(now)
		return d.enableMouse()
	case wakeMsg:
		if d.guard.Due(now) {
			return d.runWaiting()
		}
	}
	return nil
}

// schedule asks to be woken when the next thing is due.
func (d *dashboard) schedule(now time.Time) tea.Cmd {
	due := d.guard.DueAt()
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
			d.guard.Restart(now)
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
	var sequence string
	if d.options.Notify {
		sequence = tty.Notification(alert, os.Getenv)
	}
	if d.options.Bell {
		sequence += tty.Bell
	}
	out := d.terminal.out
	return func() tea.Msg {
		_, _ = io.WriteString(out, sequence) // a terminal that has gone ends the program anyway
		return nil
	}
}

// action returns what a key does on the top screen.
func (d *dashboard) action(key string) (screen.Action, bool) {
	return screen.ByKey(d.env.Stack.ActionsOn(d.env.Stack.Top()), d.env.Keys, key)
}

func (d *dashboard) press(key tea.KeyMsg, now time.Time) tea.Cmd {
	d.env.Loop.NoteInput()
	if d.guard.Waiting() && (key.Type == tea.KeyUp || key.Type == tea.KeyDown) {
		// No word goes on with these, so the press was meant, for what is still selected.
		d.guard.Drop()
		return tea.Batch(d.runWaiting(), d.press(key, now))
	}
	if d.guard.Waiting() {
		d.guard.NoteTyping(now)
		defer d.env.Notice.Warn(keyguard.Typing.Why()) // last, since this key's own action may clear the notice
	}
	several := key.Paste || len(key.Runes) > 1
	if d.terminal.burst() || several {
		d.guard.NoteTyping(now)
	}
	if key.Type == tea.KeyCtrlC {
		return tea.Quit
	}
	if action, bound := d.action(keymap.Spell(key)); bound && !several {
		return d.judge(keymap.Spell(key), action, now)
	}
	if input, ok := d.env.Stack.Top().(screen.TextTaker); ok && input.Type(key, d.guard.MidWord(now)) {
		return nil
	}
	if several {
		d.pressSeveral(key, now)
	} else {
		d.pressUnbound(key, now)
	}
	return nil
}

// pressSeveral takes characters that came at once. A slow link can bunch up real
// moves, or a filter and its words; anything else is a paste.
func (d *dashboard) pressSeveral(keys tea.KeyMsg, now time.Time) {
	isText := func(r rune) bool {
		action, _ := d.action(string(r))
		return action.Name != screen.Down.Name && action.Name != screen.Up.Name
	}
	if !keys.Paste && !slices.ContainsFunc(keys.Runes, isText) {
		for _, r := range keys.Runes {
			move, _ := d.action(string(r))
			d.judge(string(r), move, now)
		}
		return
	}
	if !keys.Paste {
		if first, _ := d.action(string(keys.Runes[0])); first.Name == filter.Binding.Name {
			d.run(first)
			d.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: keys.Runes[1:], Paste: true}, now)
			return
		}
	}
	d.env.Notice.Warn(keyguard.Typing.Why())
}

// pressUnbound takes a key that the top screen has no use for. A character may be stray typing.
func (d *dashboard) pressUnbound(key tea.KeyMsg, now time.Time) {
	if key.Type == tea.KeyRunes || key.Type == tea.KeySpace || key.Type == tea.KeyBackspace {
		d.guard.NoteTyping(now)
	}
	if _, modal := d.env.Stack.Top().(screen.Modal); modal {
		return
	}
	if binding, elsewhere := d.env.Keys.Find(keymap.Spell(key)); elsewhere {
		d.env.Notice.Warn("Not in this view: " + binding.Help)
	}
}

// judge is the one way from a key to its action. A key that does nothing says why.
func (d *dashboard) judge(key string, action screen.Action, now time.Time) tea.Cmd {
	switch verdict := d.guard.Press(key, action.Needs, now); {
	case verdict == keyguard.Act, verdict == keyguard.Wait && action.OpensTextBox:
		d.guard.Drop()
		return d.run(action)
	case verdict != keyguard.Typing && action.Off != "":
		d.guard.Drop()
		d.env.Notice.Warn(action.Off)
	case verdict == keyguard.Wait:
		d.waiting = waitingPress{key, action.Changes()}
		d.env.Notice.Pending(cmp.Or(action.Hint, key))
	default:
		d.env.Notice.Warn(verdict.Why())
	}
	return nil
}

// runWaiting runs the action of the press that waited, unless it would now change something else.
func (d *dashboard) runWaiting() tea.Cmd {
	action, bound := d.action(d.waiting.key)
	if !bound || action.Changes() != d.waiting.target {
		d.env.Notice.Warn(keyguard.Changed.Why())
		return nil
	}
	return d.run(action)
}

func (d *dashboard) run(action screen.Action) tea.Cmd {
	if action.Off != "" {
		d.env.Notice.Warn(action.Off)
		return nil
	}
	d.env.Notice.Clear()
	return action.Run()
}
