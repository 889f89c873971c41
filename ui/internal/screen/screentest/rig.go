// Package screentest lets a screen be tested alone, with a fake bridge and no
// router. The key guard is the router's, so package ui tests that.
package screentest

import (
	"context"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// start is the time at which a test begins.
var start = time.Date(2026, 1, 2, 15, 4, 5, 0, time.UTC)

// Rig is a stack of screens on one connected machine. It runs commands in line.
type Rig struct {
	Env    *screen.Env
	Bridge *Bridge
	Now    time.Time
	Room   screen.Area
	Frame  screen.Frame
	// Copied is the latest text that was put on the clipboard.
	Copied string

	tb          testing.TB
	connections *store.Connections
	drawn       string
}

// NoWatch stands in for starting a watch, in a test that brings the updates itself.
func NoWatch(func(context.Context)) context.CancelFunc { return func() {} }

// New returns a rig that shows the view that build makes.
func New(tb testing.TB, build func(*screen.Env) screen.Screen) *Rig {
	tb.Helper()
	r := &Rig{
		Env: screen.NewEnv(tb.Context()), Bridge: NewBridge(tb), tb: tb,
		Now: start, Room: screen.Area{Width: 120, Height: 30},
	}
	r.Env.Clipboard = func(_, text string) tea.Cmd {
		r.Copied = text
		return nil
	}
	r.connections = store.NewConnections(r.Env.Store, NoWatch)
	r.Env.Away = r.connections.Pause
	r.connections.Set([]store.Machine{{Client: r.Bridge.Client}})
	view, ok := build(r.Env).(screen.View)
	if !ok {
		tb.Fatal("the screen at the bottom of the stack must be a view")
	}
	r.Env.Stack.Views = []screen.View{view}
	return r.Update(model.Update{Reset: true})
}

// step does what the router does with a message: it handles it, follows the store and draws.
func (r *Rig) step(handle func() tea.Cmd) *Rig {
	r.Env.Loop.Begin(r.Now)
	handled := handle()
	calls := r.Env.Sync()
	r.Frame.Reset()
	r.drawn = ansi.Strip(strings.Join(r.Env.Stack.Top().View(&r.Frame, r.Room), "\n"))
	r.finish(tea.Batch(handled, calls))
	return r
}

func (r *Rig) finish(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, next := range msg {
			r.finish(next)
		}
	case loop.Result:
		r.step(msg)
	}
}

// Update brings an update from the bridge.
func (r *Rig) Update(update model.Update) *Rig {
	return r.step(screen.Do(func() { r.connections.Apply(store.Arrival{Client: r.Bridge.Client, Update: update}) }))
}

// Lose ends the connection to the bridge. The next update brings it back.
func (r *Rig) Lose() *Rig {
	return r.step(screen.Do(func() { r.connections.Apply(store.Arrival{Client: r.Bridge.Client, Err: bridgeclient.ErrUnreachable}) }))
}

// Info brings the bridge's description of itself.
func (r *Rig) Info(info bridgeclient.Info) *Rig {
	return r.step(screen.Do(func() { r.connections.Apply(store.Arrival{Client: r.Bridge.Client, Info: &info}) }))
}

// Wait lets time pass, and then brings a message, as a wake would.
func (r *Rig) Wait(d time.Duration) *Rig {
	r.Now = r.Now.Add(d)
	return r.step(screen.Do(func() {}))
}

// Put brings new or changed sessions.
func (r *Rig) Put(sessions ...model.Session) *Rig { return r.Update(model.Update{Sessions: sessions}) }

// Asks brings a session with one request.
func (r *Rig) Asks(title string, detail model.Detail) *Rig {
	return r.Put(r.Bridge.Asking(title, detail, r.Now))
}

// Open puts the screen that build makes on the stack.
func (r *Rig) Open(build func(*screen.Env) screen.Screen) *Rig {
	return r.step(screen.Do(func() { r.Env.Stack.Open(build(r.Env)) }))
}

// Key returns the message for a key's name. Any other text comes as characters all at once.
func Key(name string) tea.KeyMsg {
	if name == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	for _, kind := range []tea.KeyType{
		tea.KeyEnter, tea.KeyEsc, tea.KeyTab, tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyHome, tea.KeyPgDown, tea.KeyBackspace, tea.KeyCtrlJ, tea.KeyCtrlU, tea.KeyCtrlX,
	} {
		if kind.String() == name {
			return tea.KeyMsg{Type: kind}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// Action returns what a key does on the top screen.
func (r *Rig) Action(key string) (screen.Action, bool) {
	return screen.ByKey(r.Env.Stack.Top().Actions(), r.Env.Keys, key)
}

// Press runs the action of each key, or else types it. It fails if the action is off.
func (r *Rig) Press(keys ...string) *Rig {
	r.tb.Helper()
	for _, key := range keys {
		action, bound := r.Action(key)
		input, types := r.Env.Stack.Top().(screen.TextTaker)
		switch {
		case bound && action.Off == "":
			r.Env.Loop.NoteInput()
			r.step(action.Run)
		case !bound && types:
			r.step(screen.Do(func() { input.Type(Key(key), false) }))
		default:
			r.tb.Fatalf("%q does nothing (%s):\n%s", key, action.Off, r.drawn)
		}
	}
	return r
}

// WantOff checks that a key's action is off, for a reason that contains why.
func (r *Rig) WantOff(key, why string) *Rig {
	r.tb.Helper()
	if action, _ := r.Action(key); action.Off == "" || !strings.Contains(action.Off, why) {
		r.tb.Fatalf("%q is off for %q, want %q:\n%s", key, action.Off, why, r.drawn)
	}
	return r
}

// WantText checks that the screen shows these texts, in this order.
func (r *Rig) WantText(texts ...string) *Rig {
	r.tb.Helper()
	rest := r.drawn
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			r.tb.Fatalf("want %q, in the order %q, on the screen:\n%s", text, texts, r.drawn)
		}
	}
	return r
}

// WantNoText checks that the screen does not show a text.
func (r *Rig) WantNoText(text string) *Rig {
	r.tb.Helper()
	if strings.Contains(r.drawn, text) {
		r.tb.Fatalf("want no %q on the screen:\n%s", text, r.drawn)
	}
	return r
}

// WantAnswer checks that the bridge has had one answer, and that it is this.
func (r *Rig) WantAnswer(id model.RequestID, want model.Answer) *Rig {
	r.tb.Helper()
	var diff string
	r.Bridge.Edit(func() { diff = cmp.Diff(map[model.RequestID]model.Answer{id: want}, r.Bridge.Answers) })
	if diff != "" {
		r.tb.Fatalf("answers (-want +got):\n%s\n%s", diff, r.drawn)
	}
	return r
}
