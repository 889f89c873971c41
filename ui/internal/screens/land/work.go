package land

import (
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
)

// pause is how long the keys must have rested before a closed dialog comes back with a result.
const pause = 2 * time.Second

// outcome is what came of an order.
type outcome struct {
	worked bool
	// lines are foreign text, and the first sums them up.
	lines []string
	// undo is the command that brings discarded work back.
	undo string
}

// look asks the bridge how the worktree stands.
func (d *landDialog) look() (cmd tea.Cmd) {
	client, key := d.session.client(), d.session.opened.Key()
	var landing model.Landing
	ask := func(ctx context.Context, _ func(string)) (err error) {
		landing, err = client.Landing(ctx, key)
		return err
	}
	d.stage, d.lookedAt = looking, d.session.state()
	d.reconnected() // this look covers any reconnection so far
	d.work, cmd = d.Env.Operations.Start("Looking at the worktree of "+d.name, ask, func(err error) tea.Cmd {
		if d.stage, d.landing, d.lookFailure = choosing, &landing, ""; err != nil {
			d.landing, d.lookFailure = nil, err.Error()
		}
		return nil
	})
	return cmd
}

// order acts on the worktree, unless that has changed since it was shown.
func (d *landDialog) order(action model.LandingAction, message string) (cmd tea.Cmd) {
	client, key, words := d.session.client(), d.session.opened.Key(), wordsFor(action, d.landing)
	order := model.LandingOrder{Action: action, Message: message, Digest: d.landing.Digest}
	var result model.LandingResult
	give := func(ctx context.Context, progress func(string)) (err error) {
		result, err = client.Land(ctx, key, order, progress)
		return err
	}
	d.stage, d.outcome = ordering, outcome{}
	d.work, cmd = d.Env.Operations.Start(words.doing, give, func(err error) tea.Cmd {
		d.outcome = outcomeOf(words, result, err)
		if machine := d.session.opened.Machine; d.outcome.undo != "" && machine != "" {
			d.outcome.undo += " " + shellquote.Line("--remote", machine)
		}
		if d.stage = choosing; err == nil && action.Removes() {
			d.stage = removed
		}
		if d.closed {
			d.announce()
		}
		return d.showOutcome()
	})
	return cmd
}

// words tell of an order while it runs, and once it has worked, failed or been stopped.
type words struct{ doing, done, failed, stopped string }

func wordsFor(action model.LandingAction, l *model.Landing) words {
	say := func(doing, done, do, what string) words {
		return words{doing + " " + what, done + " " + what, "Could not " + do + " " + what, l.WhereAfterStop(action)}
	}
	switch action {
	case model.LandingMerge:
		return say("Merging", "Merged", "merge", l.Name()+" into "+l.Base)
	case model.LandingSquash:
		return say("Squashing", "Squashed", "squash", l.Name()+" into "+l.Base)
	case model.LandingRemove:
		return say("Removing", "Removed", "remove", "the worktree of "+l.Name())
	default:
		return say("Discarding", "Discarded", "discard", "the work on "+l.Name())
	}
}

func outcomeOf(w words, result model.LandingResult, err error) outcome {
	switch {
	case err == nil:
		return outcome{worked: true, lines: append([]string{w.done}, result.Notes...), undo: result.Undo}
	case errors.Is(err, context.Canceled):
		return outcome{lines: []string{w.doing + " was cancelled", w.stopped}}
	case errors.Is(err, bridgeclient.ErrUnreachable):
		return outcome{lines: []string{w.doing + " has an unknown result, since the bridge was lost", w.stopped + " How the worktree stands shows here once the bridge is back."}}
	default:
		return outcome{lines: []string{w.failed, err.Error()}}
	}
}

func (d *landDialog) announce() {
	if d.outcome.worked {
		d.Env.Notice.Done(d.outcome.lines[0])
	} else {
		d.Env.Notice.Warn(d.outcome.lines[0])
	}
}

// showOutcome brings the dialog back if it was closed, as soon as that takes no keys that were meant for something else.
func (d *landDialog) showOutcome() tea.Cmd {
	env := d.Env
	if other, ok := env.Stack.Top().(*landDialog); ok && d.closed && other.session.id() == d.session.id() && other.stage <= choosing {
		env.Stack.Close(other) // it was opened to see how this one is going
	}
	if d.closed {
		_, modal := env.Stack.Top().(screen.Modal)
		if _, typing := env.Stack.Top().(screen.TextTaker); modal || typing || env.Loop.SinceInput() < pause {
			return tea.Tick(pause/4, func(time.Time) tea.Msg { return loop.Result(d.showOutcome) })
		}
		d.Base, d.closed = dialog.Over(env), false
		env.Stack.Open(d)
	}
	if d.stage == removed {
		return nil
	}
	return d.look()
}
