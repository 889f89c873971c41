// Package question is the dialog that walks through an agent's questions, and sends all the answers at the end.
package question

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

type asker struct {
	dialog.Base
	name      string
	questions []model.Question
	off       func() string
	send      func(model.Answer) tea.Cmd

	answered [][]string
	// options has one more item than the current question has options, for the free text.
	options list.List
	ticked  map[int]bool
	other   *editor.Editor
}

// New returns the dialog for the questions of the session with this safe name.
// off says why they cannot be answered now, or nothing.
func New(env *screen.Env, name string, questions []model.Question, off func() string, send func(model.Answer) tea.Cmd) screen.Screen {
	a := &asker{Base: dialog.Over(env), name: name, questions: questions, off: off, send: send}
	a.clearChoice()
	return a
}

func (a *asker) clearChoice() {
	a.options, a.ticked, a.other = list.List{}, map[int]bool{}, editor.NewLine("")
}

func (a *asker) current() model.Question { return a.questions[len(a.answered)] }

func (a *asker) isLast() bool { return len(a.answered) == len(a.questions)-1 }

func (a *asker) typing() bool { return a.options.At == len(a.current().Options) }

func (a *asker) chosen(option int) bool {
	if a.current().Multiple {
		return a.ticked[option]
	}
	return option == a.options.At
}

func (a *asker) choice() []string {
	var labels []string
	for i, option := range a.current().Options {
		if a.chosen(i) {
			labels = append(labels, option.Label)
		}
	}
	if text := strings.TrimSpace(a.other.Text()); text != "" && (a.typing() || a.current().Multiple) {
		labels = append(labels, text)
	}
	return labels
}

func (a *asker) whyEmpty() string {
	switch {
	case len(a.choice()) > 0:
		return ""
	case a.typing():
		return "Type an answer first"
	default:
		return "Tick at least one with space"
	}
}

func (a *asker) Actions() []screen.Action {
	enter := screen.Action{Binding: screen.Fixed("next", "enter"), Needs: keyguard.NoRepeat, Off: cmp.Or(a.off(), a.whyEmpty()), Run: a.advance}
	if a.isLast() {
		enter.Hint = "send"
	}
	cancel, count := dialog.Cancel(func() { a.Env.Stack.Close(a) }), len(a.current().Options)+1
	if a.typing() {
		enter.Needs = keyguard.Nothing // it ends a line of typing
		return slices.Concat([]screen.Action{enter}, dialog.Arrows(func(by int) { a.options.Move(by, count) }), []screen.Action{cancel})
	}
	toggle := func() { a.ticked[a.options.At] = !a.ticked[a.options.At] }
	tick := dialog.Tick("", toggle)
	if a.current().Multiple {
		tick.Hint = "tick"
	}
	return slices.Concat([]screen.Action{tick, enter, cancel}, dialog.Choosing(&a.options, count, toggle), a.Scrolling())
}

func (a *asker) Type(key tea.KeyMsg, _ bool) bool {
	if a.typing() {
		a.other.Edit(key)
	}
	return a.typing()
}

func (a *asker) advance() tea.Cmd {
	choices := append(slices.Clip(a.answered), a.choice())
	if a.isLast() {
		a.Env.Stack.Close(a)
		return a.send(model.Answer{Outcome: model.Approved, Choices: choices})
	}
	a.answered = choices
	a.clearChoice()
	return nil
}

func (a *asker) View(f *screen.Frame, room screen.Area) []string { return a.Draw(f, room, a.form) }

func (a *asker) form(layout page.Layout) dialog.Form {
	asked, title := a.current(), "Question"
	if len(a.questions) > 1 {
		title = fmt.Sprintf("Question %d of %d", len(a.answered)+1, len(a.questions))
	}
	form := dialog.Form{Title: paint.Dotted(a.name, title, paint.Line(asked.Header)), ReplacesDetail: true, Off: a.off()}
	form.Add(layout.Item("", asked.Text, layout.Strong))
	if !layout.Dense {
		form.Add(scroll.Lines(""))
	}
	for i, option := range asked.Options {
		form.Add(layout.Option(a.mark(layout, i, a.chosen(i)), option))
		if i == a.options.At {
			form.Focus()
		}
	}
	text := a.other.Text()
	mark := a.mark(layout, len(asked.Options), asked.Multiple && text != "" || !asked.Multiple && a.typing()) + "Other: "
	if a.typing() {
		form.AddInput(layout, mark, a.other)
	} else {
		form.Add(layout.Item(mark, cmp.Or(text, "your own words"), layout.Muted))
	}
	return form
}

// mark goes before the option at an index, and has the digit that picks it.
func (a *asker) mark(layout page.Layout, index int, chosen bool) string {
	return dialog.MarkWithKey(layout.Theme, page.Digit(index), index == a.options.At, a.current().Multiple, chosen)
}
