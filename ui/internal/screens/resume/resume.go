// Package resume is the list of past sessions, which narrows as the person types.
package resume

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/quit"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

// Binding opens the list.
var Binding = keymap.Binding{Name: "resume", Keys: []string{"N"}, Group: keymap.Sessions, Hint: "resume", Help: "Resume a past session", Searches: true}

// Action returns the action that opens the list.
func Action(env *screen.Env) screen.Action {
	return screen.Action{Binding: Binding, Needs: keyguard.NoTyping, Off: whyOff(env), Run: screen.Do(func() { env.Stack.Open(newPicker(env)) })}
}

func whyOff(env *screen.Env) string {
	return cmp.Or(
		screen.OffIf(env.PastSessions == nil || env.Resume == nil, "This dashboard cannot resume sessions"),
		env.Store.WhyReadOnly(""),
		screen.OffIf(!env.Store.Live(""), "The bridge is lost, so there is no telling which sessions are running"),
	)
}

type picker struct {
	env   *screen.Env
	query *editor.Editor
	// wanted is the ended session that was selected as the list opened, if one was.
	wanted model.SessionKey
	// stopLoading is nil until the list has been asked for.
	stopLoading context.CancelFunc
	loaded      bool

	all, matches []*model.PastSession
	place        list.List
	// slots is how many sessions were last in view.
	slots    int
	resuming bool
	// touched says that the person has searched or moved.
	touched bool
	// failure is why the list did not load, or the selected session did not resume.
	failure string
}

func newPicker(env *screen.Env) *picker {
	p := &picker{env: env, query: editor.NewLine("")}
	if row, _ := env.Stack.Selection(); row != nil && row.Machine == "" && !row.Alive {
		p.wanted = row.Key()
	}
	return p
}

func (*picker) Modal() {}

func (p *picker) Sync(bool) tea.Cmd {
	if p.stopLoading != nil {
		return nil
	}
	// A cold disk can take longer than a call may.
	ctx, stop := context.WithCancel(p.env.Loop.Context())
	p.stopLoading = stop
	load := p.env.PastSessions
	return loop.Call(p.env.Loop, func(context.Context) ([]model.PastSession, error) { return load(ctx) }, p.take)
}

func (p *picker) Closed() {
	if p.stopLoading != nil {
		p.stopLoading()
	}
}

func (p *picker) take(sessions []model.PastSession, err error) tea.Cmd {
	if p.loaded = true; err != nil {
		p.failure = "Cannot list past sessions: " + err.Error()
	}
	var running []*model.PastSession
	for _, session := range sessions {
		// From here on its row says whether it runs, if it has one.
		session.Live = session.Live && !p.hasLiveRow(&session)
		if p.runs(&session) {
			running = append(running, &session)
		} else {
			p.all = append(p.all, &session)
		}
	}
	// Those that run go last, or a day's worth of them would push the ones to resume out of view.
	p.all = append(p.all, running...)
	p.search()
	p.place.At = max(slices.IndexFunc(p.matches, func(s *model.PastSession) bool { return s.Key() == p.wanted }), 0)
	return nil
}

func (p *picker) hasLiveRow(session *model.PastSession) bool {
	row := p.env.Store.Rows.Find(rowset.ID{Session: session.Key()})
	return row != nil && row.Alive
}

func (p *picker) runs(session *model.PastSession) bool { return session.Live || p.hasLiveRow(session) }

func (p *picker) search() {
	query := p.query.Text()
	p.matches = slices.DeleteFunc(slices.Clone(p.all), func(s *model.PastSession) bool { return !s.Matches(query) })
	p.place = list.List{}
}

func (p *picker) selected() *model.PastSession {
	if len(p.matches) == 0 {
		return nil
	}
	return p.matches[p.place.At]
}

func (p *picker) move(by int) {
	if !p.resuming && len(p.matches) > 0 {
		p.place.Move(by, len(p.matches))
		p.failure, p.touched = "", true
	}
}

func (p *picker) Type(key tea.KeyMsg, _ bool) bool {
	if p.resuming {
		return true
	}
	p.touched = true
	before := p.query.Text()
	if p.query.Edit(key); p.query.Text() != before && len(p.all) > 0 {
		p.failure = ""
		p.search()
	}
	return true
}

func (p *picker) Actions() []screen.Action {
	selected := p.selected()
	enter := screen.Action{Binding: screen.Fixed("resume", "enter"), Needs: keyguard.NoRepeat, Run: p.resume, Off: cmp.Or(
		whyOff(p.env),
		screen.OffIf(!p.loaded, "The list is still loading"),
		screen.OffIf(selected == nil, "No session is selected"),
		screen.OffIf(p.resuming, "It is being opened"),
	)}
	if !p.touched {
		enter.Needs = keyguard.TimeToRead // "N" and enter may be an answer that was meant for another pane
	}
	if selected != nil {
		enter.Target = &screen.Target{Row: rowset.ID{Session: selected.Key()}}
		if p.runs(selected) {
			enter.Hint = "go to pane"
		}
	}
	turn := func(key string, by int) screen.Action {
		return screen.Action{Binding: screen.Fixed("", key), Run: screen.Do(func() { p.move(by * max(p.slots-1, 1)) })}
	}
	return slices.Concat([]screen.Action{enter}, dialog.Arrows(p.move), []screen.Action{
		turn("pgup", -1), turn("pgdown", 1), dialog.Cancel(func() { p.env.Stack.Close(p) }),
	})
}

// resume leaves it to the call to see whether the session runs, which may have changed since it was drawn.
func (p *picker) resume() tea.Cmd {
	session, resume := *p.selected(), p.env.Resume
	p.resuming, p.failure = true, ""
	return loop.Attempt(p.env.Loop, func(ctx context.Context) error { return resume(ctx, session) }, func(err error) tea.Cmd {
		switch p.resuming = false; {
		case err != nil && p.env.Stack.Top() == p:
			p.failure = "Cannot resume it: " + err.Error() // the footer would cut a path short
		case err != nil:
			p.env.Notice.Fail("Cannot resume "+session.Title, err)
		default:
			p.env.Stack.Close(p)
			return quit.StepAside(p.env, true)
		}
		return nil
	})
}
