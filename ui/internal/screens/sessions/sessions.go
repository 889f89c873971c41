// Package sessions is the first view: the sessions that need attention, work or
// are idle. It brings the most urgent request up by itself.
package sessions

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/browser/answer"
	"github.com/agenttui/agenttui/ui/internal/browser/lists"
	"github.com/agenttui/agenttui/ui/internal/browser/operate"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/land"
	"github.com/agenttui/agenttui/ui/internal/screens/makerule"
	"github.com/agenttui/agenttui/ui/internal/screens/message"
	"github.com/agenttui/agenttui/ui/internal/screens/mutes"
	"github.com/agenttui/agenttui/ui/internal/screens/resume"
	"github.com/agenttui/agenttui/ui/internal/screens/steer"
)

// ChoiceLapse is how long after the last key a chosen row keeps a request from coming up.
const ChoiceLapse = 30 * time.Second

// Binding goes to this view.
var Binding = keymap.Binding{Name: "view_sessions", Keys: []string{"1"}, Group: keymap.Looking, Hint: "Sessions", Help: "Sessions"}

var (
	nextRequest     = keymap.Binding{Name: "next_request", Keys: []string{"tab", "right"}, Group: keymap.Moving, Hint: "next request", Help: "Next request"}
	previousRequest = keymap.Binding{Name: "previous_request", Keys: []string{"shift+tab", "left"}, Group: keymap.Moving, Help: "Previous request"}
	idle            = keymap.Binding{Name: "idle", Keys: []string{"z"}, Group: keymap.Looking, Hint: "idle", Help: "Unfold or fold Idle and Muted"}
)

type view struct {
	*browser.Browser
	hooks hooks
}

// New returns the view.
func New(env *screen.Env) screen.Screen {
	v := &view{}
	v.Browser = browser.New(env, v.whenEmpty, model.SectionAttention, rowset.Other, model.SectionWorking, model.SectionIdle, rowset.Muted)
	return v
}

func (v *view) Count(current bool) int {
	if current {
		return 0
	}
	return v.Env.Store.Rows.Total(model.SectionAttention)
}

func (v *view) Sync(underDialog bool) tea.Cmd {
	return tea.Batch(v.Follow(underDialog, v.mendSelection), v.checkHooks())
}

func (v *view) Actions() []screen.Action {
	// The cursor must not follow its row into Muted, which would unfold that list.
	mute := mutes.Action(v.Env, v.Selected(), func() { v.Selection.At.Chosen = false })
	actions := v.AllActions(answer.Actions(v.Browser), slices.Concat(operate.Actions(v.Browser), steer.Actions(v.Browser)), []screen.Action{
		message.QueueAction(v.Browser), land.Action(v.Env, v.Selected()), resume.Action(v.Env),
		makerule.Action(v.Browser), v.MarkAction(), v.FoldAction(), v.GroupAction(), mute,
		{Binding: nextRequest, Run: screen.Do(func() { v.stepRequest(1) })},
		{Binding: previousRequest, Run: screen.Do(func() { v.stepRequest(-1) })},
		{Binding: idle, Needs: keyguard.NoTyping, Run: screen.Do(v.Lists.ToggleIdle)},
	})
	// On a row that asks nothing, the key brings up a request. The palette says why it is off instead.
	if v.Selection.Request() == nil && !v.Selection.Marking() && !v.Env.Stack.Covered() && v.mostUrgent() != nil {
		at := slices.IndexFunc(actions, func(a screen.Action) bool { return a.Name == answer.Approve.Name })
		actions[at] = screen.Action{Binding: answer.Approve, Needs: keyguard.NoTyping, Run: screen.Do(func() {
			v.Selection.At = selection.Cursor{}
			v.Env.Notice.Warn("That row asks nothing. This is the most urgent request")
		})}
	}
	return actions
}

// mendSelection puts the cursor right after any change. It never leaves a request
// that can be answered, so an arrival cannot take over the next key.
func (v *view) mendSelection() {
	at := &v.Selection.At
	if v.Selection.StayOnFold(); v.Selection.Gone() {
		*at = selection.Cursor{}
	} else if at.Request == "" {
		*at = selection.On(v.Selected(), at.Chosen)
	}
	row := v.Selected()
	// Whoever has opened one request in full goes on with that one, though its row has folded.
	if at.Fold = v.Selection.Fold(); row != nil && !v.Detail.Zoomed {
		at.Fold = row.Fold()
	}
	if request := v.Selection.Request(); request != nil && request.Answerable && v.Env.Store.Live(row.Machine) {
		return
	}
	urgent := v.mostUrgent()
	lapsed := urgent != nil && v.Env.Loop.SinceInput() > ChoiceLapse
	if row != nil && (v.Detail.Zoomed || at.Chosen && !lapsed) {
		return
	}
	first := v.Selection.RowAt(0)
	switch {
	case urgent != nil:
		*at = selection.On(urgent, false)
	case at.Request != "":
		// It cannot be approved, but it may be about to be denied.
	case first == nil || lists.Folds(first.Section) && v.Lists.IdleFolded(nil):
		*at = selection.Cursor{}
	case row == nil || first.Section != row.Section:
		*at = selection.On(first, false)
	}
}

// mostUrgent returns the first row with a request that can be approved, or nil.
// It runs for every message, so it does not read the rows that ask nothing.
func (v *view) mostUrgent() *rowset.Row {
	attention := v.Env.Store.Rows.ByUrgency(model.SectionAttention)
	// Rows that ask come first, except those in an unknown state, which come last.
	unknown := len(attention)
	for unknown > 0 && !attention[unknown-1].KnownState() {
		unknown--
	}
	for i, rows := range [...][]*rowset.Row{attention[:unknown], attention[unknown:], v.Env.Store.Rows.ByUrgency(rowset.Other)} {
		for _, row := range rows {
			request := row.FirstRequest()
			if request == nil && i == 0 {
				break
			}
			if request != nil && request.Answerable && v.Env.Store.Live(row.Machine) {
				return row
			}
		}
	}
	return nil
}

// stepRequest goes to the next or the previous open request, of any session. A folded line is one stop.
func (v *view) stepRequest(step int) {
	var stops []selection.Cursor
	for _, row := range slices.Concat(v.Env.Store.Rows.Shown(model.SectionAttention), v.Env.Store.Rows.Shown(rowset.Other)) {
		if row.Fold() != nil {
			stops = append(stops, selection.On(row, true))
			continue
		}
		for _, request := range row.Requests {
			stops = append(stops, selection.Cursor{Row: row.Ref(), Request: request.ID, Chosen: true})
		}
	}
	if len(stops) == 0 {
		return
	}
	at := &v.Selection.At
	from := slices.IndexFunc(stops, func(stop selection.Cursor) bool {
		return stop.Row == at.Row && stop.Request == at.Request || stop.Fold != nil && stop.Fold == at.Fold
	})
	if from < 0 {
		from, step = 0, 0
	}
	*at = stops[(from+step+len(stops))%len(stops)]
}
