package pane_test

import (
	"slices"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a tracker among real panes and processes, with the test as its bridge.
type fixture struct {
	*scene.Scene
	*pane.Tracker
	t *testing.T

	mu       sync.Mutex
	saved    []byte
	panes    map[model.SessionKey]*model.Pane
	detached map[model.SessionKey]bool
	visits   int
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	f := &fixture{Scene: scene.New(t), t: t}
	f.start()
	return f
}

// start begins a tracker with what the last one saved.
func (f *fixture) start() {
	if f.Tracker != nil {
		f.Close()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.panes, f.detached = map[model.SessionKey]*model.Pane{}, map[model.SessionKey]bool{}
	f.Tracker = pane.NewTracker(pane.Options{
		Saved: f.saved,
		Save:  func(data []byte) { f.locked(func() { f.saved = data }) },
		Placed: func(key model.SessionKey, pane *model.Pane, detached bool) {
			f.locked(func() { f.panes[key], f.detached[key] = pane, detached })
		},
		Visited: func(model.SessionKey) { f.locked(func() { f.visits++ }) },
		Identify: func(info proc.Info) (model.Agent, agent.Traits, bool) {
			_, traits, ok := agents.Identify(info, nil)
			return "claude", traits, ok
		},
	})
	f.t.Cleanup(f.Close)
}

func (f *fixture) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

func key(id model.SessionID) model.SessionKey { return model.SessionKey{Agent: "claude", ID: id} }

func claim(p *scene.Pane) model.PaneClaim { return model.PaneClaim{Socket: p.Tmux.Socket, ID: p.ID} }

func (f *fixture) process(p *scene.Process) model.Process {
	f.t.Helper()
	info, err := proc.Read(p.PID)
	if err != nil {
		f.t.Fatal(err)
	}
	return info.Process
}

// inPane starts a stand-in at a pane's shell, and observes it as a listing does: with no claim.
func (f *fixture) inPane(p *scene.Pane) (*scene.Claude, pane.Session) {
	f.t.Helper()
	claude := p.Claude("claude")
	session := pane.Session{Key: claude.Key(), Process: f.process(claude.Process)}
	f.Observe(session, false)
	f.want(session, p, model.SourceTerminal)
	return claude, session
}

// worker returns a daemon's session that has inherited the environment of a pane.
func (f *fixture) worker(id model.SessionID, inherited *scene.Pane, ancestors ...model.SessionID) pane.Session {
	f.t.Helper()
	return pane.Session{
		Key: key(id), Process: f.process(f.Start("sleep", "600")), Claim: claim(inherited), Worker: true,
		Ancestors: func() []model.SessionID { return slices.Clone(ancestors) },
	}
}

func (f *fixture) agentsView(project string) *scene.Pane {
	f.t.Helper()
	return f.Tmux().Window(project).Enter("claude agents").WantText("Pick an agent")
}

func (f *fixture) pin(id model.SessionID, p *scene.Pane) {
	f.t.Helper()
	if err := f.Pin(f.t.Context(), key(id), claim(p), f.process(p.Process())); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) placed(s pane.Session) (p *model.Pane, detached bool) {
	f.locked(func() { p, detached = f.panes[s.Key], f.detached[s.Key] })
	return p, detached
}

func (f *fixture) want(s pane.Session, p *scene.Pane, source model.PaneSource) {
	f.t.Helper()
	f.Eventually(func() error {
		have, _ := f.placed(s)
		return scene.Unless(have != nil && have.ID == p.ID && have.Socket == p.Tmux.Socket && have.Source == source,
			"%s is on %+v, want %s by %s", s.Key.ID, have, p.ID, source)
	})
}

// wantStill is want, once everything observed so far has been taken into account.
func (f *fixture) wantStill(s pane.Session, p *scene.Pane, source model.PaneSource) {
	f.t.Helper()
	f.Refresh(f.t.Context())
	f.want(s, p, source)
}

func (f *fixture) wantDetached(s pane.Session) {
	f.t.Helper()
	f.Eventually(func() error {
		have, detached := f.placed(s)
		return scene.Unless(have == nil && detached, "%s is on %+v, detached %v; want it detached", s.Key.ID, have, detached)
	})
}

func (f *fixture) wantStillDetached(s pane.Session) {
	f.t.Helper()
	f.Refresh(f.t.Context())
	f.wantDetached(s)
}
