// Package timeline is the view of what has happened since the last look, on every machine.
// It loads when it is looked at, and tells each bridge how far the look reached.
package timeline

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/browser/operate"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation"
	"github.com/agenttui/agenttui/ui/internal/screens/filter"
	"github.com/agenttui/agenttui/ui/internal/screens/land"
	"github.com/agenttui/agenttui/ui/internal/screens/message"
	"github.com/agenttui/agenttui/ui/internal/screens/review"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

// Binding goes to this view.
var Binding = keymap.Binding{Name: "view_timeline", Keys: []string{"4"}, Group: keymap.Looking, Hint: "Timeline", Help: "Timeline"}

var showMuted = keymap.Binding{Name: "muted_entries", Keys: []string{"z"}, Group: keymap.Looking, Help: "In the Timeline, show or hide muted sessions"}

type view struct {
	env     *screen.Env
	sources sources
	entries entries
	place   list.List
	detail  detail
	// operated is never drawn. It lends the actions on a live session, so that they work as in every other view.
	operated *browser.Browser
	// visible is the number of lines of the list in the last drawing.
	visible                int
	withMuted, underDialog bool
}

// New returns the view.
func New(env *screen.Env) screen.Screen {
	return &view{env: env, sources: sources{env: env}, detail: detail{env: env}, operated: browser.New(env, nil)}
}

// Selected returns the row of the entry's session, or one made from the entry if the session has gone.
func (v *view) Selected() *rowset.Row {
	at := v.entries.selected()
	if at == nil {
		return nil
	}
	return cmp.Or(v.env.Store.Rows.Find(at.row.Ref()), at.row)
}

func (v *view) Count(current bool) (unseen int) {
	if current {
		return 0
	}
	for _, machine := range v.env.Store.Machines() {
		unseen += v.env.Store.Timeline(machine.Name).Unseen
	}
	return unseen
}

// Leave ends the visit, so that what was new in it is earlier in the next.
func (v *view) Leave() {
	v.sources.leave()
	v.entries, v.place, v.detail = entries{}, list.List{}, detail{env: v.env}
}

func (v *view) Sync(underDialog bool) tea.Cmd {
	if v.underDialog = underDialog; underDialog {
		return nil
	}
	query := v.env.Store.Rows.Query()
	loads := v.sources.load()
	v.entries.follow(v.sources.all, criteria{version: v.sources.version, query: query, withMuted: v.withMuted})
	var looks tea.Cmd
	if query == "" { // a filter may hide what is new
		looks = v.sources.look()
	}
	return tea.Batch(loads, looks, v.detail.follow(v.entries.selected()))
}

func (v *view) Actions() []screen.Action {
	toggle := screen.Action{Binding: screen.Hinted(showMuted, "show muted"), Needs: keyguard.NoTyping, Run: screen.Do(func() { v.withMuted = !v.withMuted })}
	if v.withMuted {
		toggle.Hint = "hide muted"
	}
	if v.entries.muted == 0 {
		toggle.Off = "No muted session is on the timeline"
	}
	move := v.entries.move
	return slices.Concat(v.operations(), screen.Moves(move, func(by int) { move(by * max(v.visible-1, 1)) }, &v.detail.scroll), []screen.Action{
		v.copying(), toggle, land.Action(v.env, v.Selected()),
		filter.Action(v.env, move), filter.Back(v.env),
	})
}

// operations returns the actions that need the entry's session to be there still.
func (v *view) operations() []screen.Action {
	row := v.Selected()
	v.operated.Selection.At = selection.Cursor{}
	if row != nil {
		v.operated.Selection.At.Row = row.Ref()
	}
	actions := slices.DeleteFunc(operate.Actions(v.operated), func(a screen.Action) bool {
		return a.Name != operate.Jump.Name && a.Name != message.Binding.Name
	})
	for i := range actions {
		if row != nil && !row.Alive {
			actions[i].Off = "That session has ended; press " + v.env.Keys.ToPress(conversation.Binding) + " for its conversation"
		}
	}
	return append(actions, message.QueueAction(v.operated))
}

func (v *view) copying() screen.Action {
	switch at := v.entries.selected(); {
	case at == nil:
		return v.env.CopyAction("", "")
	case at.Kind == model.TimelineUndelivered:
		return v.env.CopyAction("the message", v.detail.message())
	case len(at.Calls) > 0:
		return v.env.CopyAction("the command", v.detail.command())
	case at.Kind == model.TimelineFailed:
		return v.env.CopyAction("the error", at.Message)
	default:
		return v.env.CopyAction("the message", at.Message)
	}
}

func (v *view) Hints() []keymap.Binding {
	row := v.Selected()
	if row == nil {
		return []keymap.Binding{showMuted, screen.Back}
	}
	changes := v.entries.selected().Changes
	// An entry does not say whether its session was in a worktree, so only one that still has its row is offered landing.
	landing := screen.HintIf(row.Worktree != "" && screen.TurnOver(row), land.Binding)
	return []keymap.Binding{
		conversation.Binding, screen.HintIf(changes != nil && changes.Files > 0, review.Binding), landing, showMuted,
		message.Binding, screen.HintIf(row.Pane != nil, operate.Jump), screen.Copy, filter.Binding,
	}
}
