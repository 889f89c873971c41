package rules

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/makerule"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// revoker is the dialog that confirms the removal of one rule.
type revoker struct {
	dialog.Base
	rule entry
}

func newRevoker(env *screen.Env, rule entry) *revoker {
	return &revoker{Base: dialog.Over(env), rule: rule}
}

func (r *revoker) Actions() []screen.Action {
	return []screen.Action{
		{Binding: screen.Fixed("revoke", "enter"), Needs: keyguard.TimeToRead, Off: r.Env.Store.Rules.WhyFixed(r.rule.machine), Run: r.revoke},
		dialog.Cancel(func() { r.Env.Stack.Close(r) }),
	}
}

func (r *revoker) revoke() tea.Cmd {
	r.Env.Stack.Close(r)
	client, change := r.Env.Store.Machine(r.rule.machine).Client, model.RuleChange{Remove: []model.RuleID{r.rule.ID}}
	return loop.Call(r.Env.Loop, func(ctx context.Context) ([]model.Record, error) {
		return client.ChangeRules(ctx, change)
	}, func(decided []model.Record, err error) tea.Cmd {
		switch said := "Revoked: " + r.rule.String(); {
		case err != nil:
			r.Env.Notice.Fail("Cannot revoke", err)
		case len(decided) > 0:
			r.Env.Notice.Done(said + ". " + makerule.Outcome(decided))
		default:
			r.Env.Notice.Done(said)
		}
		return nil
	})
}

func (r *revoker) View(f *screen.Frame, room screen.Area) []string {
	lines := r.Draw(f, room, r.form)
	f.Legible = room.Height >= paint.MinBoxHeight
	return lines
}

func (r *revoker) form(layout page.Layout) dialog.Form {
	form := dialog.Form{Title: "Revoke this rule" + page.On(r.rule.machine), Off: r.Env.Store.Rules.WhyFixed(r.rule.machine)}
	form.Add(scroll.Lines(paint.Wrap(layout.Width, page.RuleSpans(layout.Theme, r.rule.Rule)...)...))
	if r.rule.Action == model.RuleAllow {
		form.Add(layout.Item("", "What only this rule allows will come to you again.", layout.Muted))
	} else {
		form.Add(scroll.Lines(layout.Warning("What another rule allows will then be approved, even if it waits now.")...))
	}
	return form
}
