package land

import (
	"cmp"
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/textbox"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
)

// choice is something that can be done with the worktree as it stands.
type choice struct {
	screen.Action
	// does is the line that offers it.
	does string
}

func (d *landDialog) Actions() []screen.Action {
	var actions []screen.Action
	leave := dialog.Close(d.leave)
	switch d.stage {
	case looking, removed:
	case choosing:
		for _, c := range d.choices() {
			if c.Off != "" {
				c.Hint = ""
			}
			actions = append(actions, c.Action)
		}
		actions = append(actions, screen.Action{Binding: screen.Fixed("look again", "l"), Needs: keyguard.NoTyping, Off: d.session.whyLost(), Run: d.look})
	case confirmingDiscard:
		actions = append(actions, d.deciding("discard", "enter", "", func() tea.Cmd { return d.order(model.LandingDiscard, "") }))
		leave = dialog.Cancel(func() { d.stage = choosing })
	case ordering:
		actions = append(actions, screen.Action{Binding: screen.Fixed("cancel it", "c"), Needs: keyguard.NoRepeat, Run: screen.Do(d.work.Cancel)})
		leave.Hint = "let it run"
	}
	if d.outcome.undo != "" {
		actions = append(actions, d.Env.CopyAction("the command", d.outcome.undo))
	} else if len(d.outcome.lines) > 0 {
		actions = append(actions, d.Env.CopyAction("the result", strings.Join(d.outcome.lines, "\n")))
	}
	return append(append(actions, leave), d.pager.Moves()...)
}

// deciding returns an action whose key counts only once the worktree, as it stands, has been on screen.
func (d *landDialog) deciding(hint, key, off string, run func() tea.Cmd) screen.Action {
	return screen.Action{
		Binding: screen.Fixed(hint, key), Needs: keyguard.TimeToRead, Target: &screen.Target{Row: d.session.id()},
		Off: cmp.Or(d.session.whyLost(), screen.OffIf(off != "", "Cannot "+hint+": "+off)), Run: run,
	}
}

func (d *landDialog) choices() []choice {
	l := d.landing
	if l == nil {
		return nil
	}
	var ending string
	if d.session.runs() {
		ending = ", and end the session"
	}
	if l.Landed {
		remove := func() tea.Cmd { return d.order(model.LandingRemove, "") }
		return []choice{{d.deciding("remove", "x", l.CannotRemove, remove), "Remove the worktree and its branch" + ending}}
	}
	cannotLand := cmp.Or(screen.OffIf(len(l.Conflicts) > 0, "it conflicts with "+l.Base), l.CannotLand)
	choices := []choice{
		{d.deciding("merge", "m", cannotLand, d.merge), "Merge into " + l.Base},
		{d.deciding("squash", "s", cannotLand, d.squash), "Squash into " + l.Base + " as one commit"},
	}
	if len(l.Conflicts) > 0 {
		choices = append(choices, choice{d.deciding("ask to rebase", "r", d.session.whyNoMessage(), screen.Do(d.askToRebase)), "Ask the agent to rebase onto " + l.Base})
	}
	confirm := screen.Do(func() { d.stage = confirmingDiscard })
	return append(choices, choice{d.deciding("discard", "d", l.CannotRemove, confirm), "Discard the work" + ending})
}

func (d *landDialog) merge() tea.Cmd {
	if d.landing.Loose == 0 {
		return d.order(model.LandingMerge, "")
	}
	d.askMessage(model.LandingMerge, "Commit message for the loose files")
	return nil
}

func (d *landDialog) squash() tea.Cmd {
	d.askMessage(model.LandingSquash, "Commit message")
	return nil
}

// askMessage comes before any commit of the work, since that goes into history under the person's name.
func (d *landDialog) askMessage(action model.LandingAction, title string) {
	d.Env.Stack.Open(textbox.New(d.Env, textbox.Setup{
		Title: title, Verb: string(action), Text: cmp.Or(d.message, d.landing.Message), Required: true, Off: d.session.whyLost,
		Submit: func(text string, done func(bool)) tea.Cmd {
			done(true)
			d.message = text
			return d.order(action, text)
		},
	}))
}

func (d *landDialog) askToRebase() {
	env, client, key := d.Env, d.session.client(), d.session.opened.Key()
	env.Stack.Open(textbox.New(env, textbox.Setup{
		Title: "Message to " + d.name, Verb: "send", Text: d.landing.RebaseMessage(), Required: true, Off: d.session.whyNoMessage,
		Submit: func(text string, done func(bool)) tea.Cmd {
			send := func(ctx context.Context) (model.Message, error) { return client.Send(ctx, key, text) }
			return loop.Call(env.Loop, send, func(message model.Message, err error) tea.Cmd {
				if done(err == nil); err != nil {
					env.Notice.Fail("Could not ask "+d.name+" to rebase", err)
					return nil
				}
				env.Stack.Close(d)
				d.tellOf(message)
				return nil
			})
		},
	}))
}

func (d *landDialog) tellOf(message model.Message) {
	if message.State == model.MessageDelivered {
		d.Env.Notice.Done("Asked " + d.name + " to rebase")
		return
	}
	d.Env.Notice.Warn(strings.TrimSuffix("The message to "+d.name+" is "+string(message.State)+": "+message.Reason, ": "))
}
