package identity_test

import (
	"errors"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

var now = time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)

func key(id model.SessionID) model.SessionKey { return model.SessionKey{Agent: "claude", ID: id} }

func noListing(model.Process) (agent.Listing, bool) { return agent.Listing{}, false }

// world is a board on which the process with pid 100 runs the session "billing".
type world struct {
	*identity.Owners
	t     *testing.T
	board *model.Board
	first *identity.Process
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{t: t, board: model.NewBoard(model.Rules{})}
	w.Owners = identity.NewOwners(w.board, identity.NewRecognizer(noListing), identity.Callbacks{Adopted: func(model.Process) {}, Assigned: func(model.SessionKey) {}})
	w.first = w.process(100)
	if err := w.Claim(w.first, key("billing"), true, agent.Listing{}, now); err != nil {
		t.Fatal(err)
	}
	w.board.Apply(model.Event{Kind: model.EventStart, Session: key("billing"), At: now}, now)
	return w
}

func (w *world) process(pid int, ancestors ...model.Process) *identity.Process {
	return w.Adopt(identity.Description{Process: model.Process{PID: pid, Start: 1}, Agent: "claude", Ancestors: ancestors})
}

func (w *world) ownerOf(id model.SessionID) int {
	owner, _ := w.board.Owner(key(id))
	return owner.Process.PID
}

func TestWhoMayReportOnASession(t *testing.T) {
	t.Parallel()
	first := func(w *world) *identity.Process { return w.first }
	other := func(w *world) *identity.Process { return w.process(200) }
	nested := func(w *world) *identity.Process { return w.process(200, w.first.Process) }
	for name, test := range map[string]struct {
		by      func(*world) *identity.Process
		session model.SessionID
		starts  bool
		listed  model.SessionID
		// owner is the session's afterwards, and billing that of "billing".
		owner, billing int
		refused        bool
	}{
		"its own process":                    {by: first, session: "billing", owner: 100, billing: 100},
		"another id with no start":           {by: first, session: "docs", billing: 100, refused: true},
		"a start in the same process":        {by: first, session: "docs", starts: true, owner: 100},
		"a change that the registry shows":   {by: first, session: "docs", listed: "docs", owner: 100},
		"a new process's first report":       {by: other, session: "docs", owner: 200, billing: 100},
		"a first report against the listing": {by: other, session: "docs", listed: "api", billing: 100, refused: true},
		"another process":                    {by: other, session: "billing", owner: 100, billing: 100, refused: true},
		"a resume in another process":        {by: other, session: "billing", starts: true, owner: 200, billing: 200},
		"an agent that it started":           {by: nested, session: "billing", starts: true, owner: 100, billing: 100, refused: true},
	} {
		w := newWorld(t)
		var listing agent.Listing
		if test.listed != "" {
			listing.Session = key(test.listed)
		}
		err := w.Claim(test.by(w), key(test.session), test.starts, listing, now)
		if identity.IsNotOwn(err) != test.refused || w.ownerOf(test.session) != test.owner || w.ownerOf("billing") != test.billing {
			t.Errorf("%s: got %v, with owners %d and %d", name, err, w.ownerOf(test.session), w.ownerOf("billing"))
		}
	}
}

func TestAnEventOfAnEndedSessionIsDroppedButIsNoStranger(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.End(w.first, key("billing"), now)
	if err := w.Claim(w.first, key("billing"), false, agent.Listing{Session: key("billing")}, now); !errors.Is(err, identity.ErrEnded) {
		t.Errorf("Claim returned %v", err)
	}
}

func TestALateEventMakesNoProcessAnOwner(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	hook, reusedPID := model.Process{PID: 300, Start: 5}, model.Process{PID: 100, Start: 2}
	chain := []model.Process{hook, w.first.Process}
	if p, err := w.ClaimLate(chain, key("billing"), now); p != w.first || err != nil {
		t.Errorf("its own session gave %v", err)
	}
	if _, err := w.ClaimLate([]model.Process{hook, reusedPID}, key("billing"), now); !identity.IsNotOwn(err) {
		t.Errorf("a reused pid gave %v", err)
	}
	if _, err := w.ClaimLate(chain, key("docs"), now); !identity.IsNotOwn(err) || w.ownerOf("docs") != 0 {
		t.Errorf("a new session gave %v", err)
	}
	if err := w.Claim(w.first, key("docs"), false, agent.Listing{}, now); !identity.IsNotOwn(err) {
		t.Errorf("after that, a report on it gave %v", err)
	}
}

func TestAStartThatCameLateDoesNotLockItsSessionOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.End(w.first, key("billing"), now)
	_, _ = w.ClaimLate([]model.Process{w.first.Process}, key("docs"), now)
	if err := w.Claim(w.first, key("docs"), false, agent.Listing{}, now); err != nil {
		t.Errorf("its next event gave %v", err)
	}
}

func TestALaunchedIDGivesWayToTheAgentsOwnAndStillNamesIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	p := w.process(200)
	if err := w.Launch(p, key("billing"), false, now); !errors.Is(err, model.ErrConflict) {
		t.Errorf("launching a live session gave %v", err)
	}
	if err := errors.Join(w.Launch(p, key("minted"), false, now), w.Claim(p, key("docs"), false, agent.Listing{}, now)); err != nil {
		t.Fatal(err)
	}
	if _, found, err := w.ClaimByID([]model.Process{p.Process}, "minted", now); found != key("docs") || w.ownerOf("minted") != 0 {
		t.Errorf("the minted id names %v, %v", found, err)
	}
}
