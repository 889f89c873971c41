package makerule

import (
	"context"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// The dialog's own keys, which its form names.
const wordsKey, actionKey, scopeKey, lengthKey, reasonKey = "e", "a", "s", "t", "r"

const chooseAction = "Press " + actionKey + " for a rule that always asks, or that denies"

// maker is the dialog.
type maker struct {
	dialog.Base
	machine, title string
	// subject is foreign text that says what the rule is made from.
	subject string
	// draft is nil until the bridge has offered its forms, and typing while nothing is being edited.
	draft    *draft
	typing   *typing
	previews previews

	saving bool
	// failure is foreign text that says why the last call failed.
	failure string

	scroll scroll.View
	// shown is the identity of the change on screen, and read says that its preview has been drawn to the end.
	shown string
	read  bool
}

func open(env *screen.Env, machine, title string) *maker {
	m := &maker{Base: dialog.Over(env), machine: machine, title: title + page.On(machine)}
	m.previews = previews{env: env, machine: machine, known: map[string]*preview{}}
	env.Stack.Open(m)
	return m
}

func (m *maker) hasForms() bool { return m.draft != nil && len(m.draft.forms) > 0 }

func (m *maker) Sync(bool) tea.Cmd {
	if !m.hasForms() || m.saving {
		return m.Base.Sync(true)
	}
	return tea.Batch(m.Base.Sync(true), m.previews.sync(m.draft))
}

func (m *maker) Actions() []screen.Action {
	cancel := dialog.Cancel(func() { m.Env.Stack.Close(m) })
	if m.typing != nil {
		return m.typingActions()
	}
	save := screen.Action{Binding: screen.Fixed("save", "enter"), Needs: keyguard.TimeToRead, Off: m.whyNotSave(), Run: m.save}
	if !m.hasForms() || m.saving {
		save.Hint, cancel.Hint = "", "close" // what has been sent cannot be called back
		return []screen.Action{save, cancel}
	}
	if m.draft.action.value() == noRule {
		save.Hint = ""
	}
	return slices.Concat([]screen.Action{save, cancel}, m.choosing(), m.moving())
}

// choosing returns the actions that change the draft.
func (m *maker) choosing() []screen.Action {
	d := m.draft
	key := func(hint, key string, change func()) screen.Action {
		return screen.Action{Binding: screen.Fixed(hint, key), Needs: keyguard.NoTyping, Run: screen.Do(func() {
			m.failure = ""
			change()
		})}
	}
	words, reason := key("edit words", wordsKey, m.editWords), key("", reasonKey, func() { m.typing = typeReason(d) })
	if !slices.ContainsFunc(d.forms[d.form], func(rule model.Rule) bool { return rule.Preset == "" }) {
		words.Hint, words.Off = "", "A preset has no words to edit"
	}
	if !d.takesReason() {
		reason.Off = "Only a rule that asks or denies has a reason"
	}
	return []screen.Action{words, reason, key("", actionKey, d.action.next), key("", scopeKey, d.scope.next), key("", lengthKey, func() {
		d.length.next()
		d.until = d.length.value()(m.Env.Loop.Now(), m.Env.Store.Skew(m.machine))
	})}
}

// moving returns the actions that go through the forms, and that scroll.
func (m *maker) moving() []screen.Action {
	step := func(by int) { m.draft.form = max(min(m.draft.form+by, len(m.draft.forms)-1), 0) }
	actions := screen.Moves(step, m.scroll.Page, &m.scroll)
	for i := 0; !m.Clipped && i < len(actions); i++ {
		actions[i].Hint = ""
	}
	arrows := dialog.Arrows(step)
	if arrows[0].Hint = "narrower or wider"; len(m.draft.forms) == 1 {
		arrows[0].Hint = ""
	}
	return append(arrows, actions...)
}

func (m *maker) editWords() { m.typing = typeWords(m.draft) }

func (m *maker) typingActions() []screen.Action {
	t := m.typing
	actions := []screen.Action{
		{Binding: screen.Fixed("done", "enter"), Run: screen.Do(func() { m.typing = nil })},
		{Binding: screen.Fixed("undo", "esc"), Run: screen.Do(func() {
			t.undo()
			if m.typing = nil; len(m.draft.change(m.draft.form).Add) == 0 && m.subject == "" {
				m.Env.Stack.Close(m) // there is nothing to go back to
			}
		})},
	}
	if len(t.fields) > 1 {
		return append(actions, dialog.Arrows(t.move)...)
	}
	return actions
}

// Type implements [screen.TextTaker].
func (m *maker) Type(key tea.KeyMsg, _ bool) bool {
	if m.typing != nil {
		m.typing.edit(key)
		m.previews.restUntil = m.Env.Loop.Now().Add(TypingRest)
	}
	return m.typing != nil
}

func (m *maker) whyNotSave() string {
	switch why := m.Env.Store.Rules.WhyFixed(m.machine); {
	case why != "":
		return why
	case m.saving:
		return "It is being saved"
	case !m.hasForms():
		return "There is no rule to save"
	}
	change := m.draft.change(m.draft.form)
	switch preview, until := m.previews.of(change), m.draft.until; {
	case m.draft.action.value() == noRule:
		return "No rule can allow this. " + chooseAction
	case len(change.Add) == 0:
		return "A rule needs words to match; press " + wordsKey + " to type them"
	case m.draft.unchanged():
		return "Nothing has been changed"
	case !until.IsZero() && !until.Add(m.Env.Store.Skew(m.machine)).After(m.Env.Loop.Now()):
		return "Its time has run out; press " + lengthKey + " to choose another"
	case preview == nil:
		return "Wait to see what it would do"
	case preview.err != nil:
		return "It cannot be saved: " + preview.err.Error()
	case !m.read || m.shown != identity(change):
		return "What it would do is below; press " + m.Env.Keys.ToPress(screen.ScrollDown) + " to read it first"
	default:
		return ""
	}
}

func (m *maker) save() tea.Cmd {
	change, client := m.draft.change(m.draft.form), m.Env.Store.Machine(m.machine).Client
	m.saving, m.failure = true, ""
	return loop.Call(m.Env.Loop, func(ctx context.Context) ([]model.Record, error) {
		return client.ChangeRules(ctx, change)
	}, func(decided []model.Record, err error) tea.Cmd {
		m.saving = false
		switch {
		case err == nil:
			m.Env.Stack.Close(m)
			m.Env.Notice.Done("Saved: " + model.Verdict{Rules: change.Add}.Rule() + ". " + Outcome(decided))
			return nil
		case errors.Is(err, bridgeclient.ErrUnreachable), errors.Is(err, context.DeadlineExceeded):
			m.failure = "It may or may not have been saved; the Rules view will tell: " + err.Error()
		default:
			m.failure = "Not saved: " + err.Error()
		}
		if m.scroll.Top(); m.Env.Stack.Top() != m {
			m.Env.Notice.Warn(m.failure)
		}
		return nil
	})
}
