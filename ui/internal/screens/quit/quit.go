// Package quit ends the dashboard once its long work is done and the bridges have every draft. It asks before it loses either.
package quit

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// patience is the longest that quitting waits in silence for a bridge.
const patience = time.Second

// Action returns the action that quits.
func Action(env *screen.Env) screen.Action {
	return screen.Action{Binding: screen.Quit, Needs: keyguard.NoTyping, Run: func() tea.Cmd {
		env.Stack.CloseAll()
		if len(env.Operations.Running()) > 0 {
			env.Stack.Open(&busy{env: env, failed: env.Operations.Failed()})
			return nil
		}
		return onceSaved(env)
	}}
}

// onceSaved quits as soon as no draft would be lost.
func onceSaved(env *screen.Env) tea.Cmd {
	w := &wait{env: env, until: env.Loop.Now().Add(patience)}
	if w.over() {
		return tea.Quit
	}
	env.Stack.Open(w)
	return nil
}

// wait is the screen that stays for as long as quitting would lose something.
type wait struct {
	screen.Pager
	env   *screen.Env
	until time.Time
}

func (*wait) Modal() {}

func (w *wait) saving() bool { return w.env.Store.Drafts.Saving() && w.env.Loop.Now().Before(w.until) }

func (w *wait) over() bool { return !w.saving() && len(w.env.Store.Drafts.Behind()) == 0 }

func (w *wait) Sync(bool) tea.Cmd {
	if w.over() {
		return tea.Quit
	}
	w.env.Loop.WakeAt(w.until)
	return nil
}

func (w *wait) Actions() []screen.Action {
	cancel := dialog.Cancel(func() { w.env.Stack.Close(w) })
	if w.saving() || w.over() {
		return []screen.Action{cancel}
	}
	anyway := screen.Action{Binding: screen.Fixed("quit anyway", "enter"), Needs: keyguard.TimeToRead, Run: func() tea.Cmd { return tea.Quit }}
	return append([]screen.Action{anyway, w.env.CopyAction("the comments", w.comments()), cancel}, w.Moves()...)
}

func (w *wait) View(f *screen.Frame, room screen.Area) []string {
	l := w.env.Layout(room)
	if w.saving() || w.over() {
		return w.Draw(f, room, w.env.Theme, "Quit", l.Item("", "Saving the review…", l.Muted))
	}
	f.Legible = room.Height >= paint.MinBoxHeight
	warning := l.Warning("Some changes to comments are not saved. If you quit now, new ones are lost, and those that were sent or deleted will show again.")
	return w.Draw(f, room, w.env.Theme, "Quit", slices.Concat(scroll.Lines(append(warning, "")...), l.Item("", w.comments(), "")))
}

// comments lists those of each draft that is behind.
func (w *wait) comments() string {
	var texts []string
	for _, draft := range w.env.Store.Drafts.Behind() {
		for _, c := range draft.Current().Comments {
			place := c.Path
			if c.Line > 0 {
				place += fmt.Sprint(":", c.Line)
			}
			texts = append(texts, place+"\n"+c.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}
