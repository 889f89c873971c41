package review

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// quitDelay is the longest that quitting waits for the look to be recorded.
const quitDelay = time.Second

// leaving returns the ways out. Each records the look, so that next time "since the last look" means
// since this visit. The stack does not tell a screen that it closes, so the keys of quit and of the tabs are taken here first.
func (r *review) leaving() []screen.Action {
	actions := []screen.Action{{Binding: screen.Back, Run: func() tea.Cmd {
		if r.env.Stack.Close(r); r.draft.behind() {
			r.env.Notice.Warn("Some comments are not saved. They are kept while this dashboard runs")
		}
		return r.recordLook(nil)
	}}}
	if r.source.look == "" && !r.draft.behind() {
		return actions
	}
	for _, shared := range r.env.Stack.Shared {
		action := screen.Action{Needs: keyguard.NoTyping}
		switch {
		case shared.Name == screen.Quit.Name:
			action.Run = func() tea.Cmd { return r.quit(shared.Run()) }
		case strings.HasPrefix(string(shared.Name), "view_"):
			action.Run = func() tea.Cmd { return tea.Batch(shared.Run(), r.recordLook(nil)) }
		default:
			continue
		}
		action.Binding = screen.Fixed("", r.env.Keys.Keys(shared.Binding)...)
		actions = append(actions, action)
	}
	return actions
}

func (r *review) quit(then tea.Cmd) tea.Cmd {
	if r.draft.behind() {
		r.env.Notice.Warn("Some comments are not saved. Press " + r.env.Keys.ToPress(readAgain) + " to try again, or ctrl+c to quit and lose them")
		return nil
	}
	return r.recordLook(then)
}

// recordLook tells the bridge which state of the files was shown, and then goes on to a command that quits, if given one.
// A failure needs no notice: the next look only shows more.
func (r *review) recordLook(quit tea.Cmd) tea.Cmd {
	if r.source.look == "" || !r.session.reachable() {
		return quit
	}
	client, key, change := r.session.client(), r.session.opened.Key(), model.ReviewChange{Look: r.source.look}
	return loop.Attempt(r.env.Loop, func(ctx context.Context) error {
		if quit != nil {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, quitDelay)
			defer cancel()
		}
		_, err := client.ChangeReview(ctx, key, change)
		return err
	}, func(error) tea.Cmd { return quit })
}
