// Package quit ends the dashboard once its long work is done and the bridges have every draft.
// It asks before it loses either, or a message or a start form that the person has begun.
package quit

import (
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

// StepAside quits a popup if the person went to a pane, which it would cover.
// It stays for a dialog that has been opened meanwhile, and asks as [Action] does.
func StepAside(env *screen.Env, went bool) tea.Cmd {
	if _, inDialog := env.Stack.Top().(screen.Modal); !went || !env.QuitAfterJump || inDialog {
		return nil
	}
	return Action(env).Run()
}

// onceSaved quits as soon as nothing would be lost.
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

func (w *wait) over() bool { return !w.saving() && len(losses(w.env.Store)) == 0 }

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
	return append([]screen.Action{anyway, w.env.CopyAction("the text", w.text()), cancel}, w.Moves()...)
}

func (w *wait) View(f *screen.Frame, room screen.Area) []string {
	l := w.env.Layout(room)
	if w.saving() || w.over() {
		return w.Draw(f, room, w.env.Theme, "Quit", l.Item("", "Saving the review…", l.Muted))
	}
	f.Legible = room.Height >= paint.MinBoxHeight
	var parts []scroll.Text
	for _, lost := range losses(w.env.Store) {
		parts = append(parts, scroll.Lines(l.Warning(lost.warning)...), l.Item("", lost.text, ""))
	}
	return w.Draw(f, room, w.env.Theme, "Quit", l.Parts(parts...))
}

// text is all that would be lost.
func (w *wait) text() string {
	var texts []string
	for _, lost := range losses(w.env.Store) {
		texts = append(texts, lost.text)
	}
	return strings.Join(texts, "\n\n")
}
