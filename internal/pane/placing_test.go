package pane_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/model"
)

func TestTheTerminalOutranksAFalseClaim(t *testing.T) {
	f := newFixture(t)
	other, own := f.Tmux().Window("other"), f.Tmux().Window("own")
	_, session := f.inPane(own)
	session.Claim = claim(other)
	f.Observe(session, true)
	f.wantStill(session, own, model.SourceTerminal)
}

func TestANestedAgentNeverOwnsThePane(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	_, parent := f.inPane(p)
	nested := pane.Session{Key: key("nested"), Process: parent.Process, Claim: claim(p), Nested: true}
	f.Observe(nested, true)
	f.wantStill(nested, p, model.SourcePosted)
	f.want(parent, p, model.SourceTerminal)
	if err := f.Paste(t.Context(), nested.Key, "hi", func() error { return nil }); err == nil || !strings.Contains(err.Error(), "the agent's own terminal") {
		t.Errorf("a reply to the nested agent: got %v, want a refusal", err)
	}
}

func TestLineageOutlivesTheParent(t *testing.T) {
	f := newFixture(t)
	first, second := f.Tmux().Window("first"), f.Tmux().Window("second")
	claude, parent := f.inPane(second)
	claude.Exit()
	f.Forget(parent.Key)
	f.Refresh(t.Context())
	f.start()

	fork := f.worker("fork", first, "never-seen", parent.Key.ID)
	f.Observe(fork, false)
	f.want(fork, second, model.SourceLineage)
}

func TestALateRosterIsReadOnTheNextEvent(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	f.pin("parent", p)
	var written atomic.Bool
	fork := f.worker("fork", p)
	fork.Ancestors = func() []model.SessionID {
		if written.Load() {
			return []model.SessionID{"parent"}
		}
		return nil
	}
	f.Observe(fork, false)
	f.wantDetached(fork)
	written.Store(true)
	f.Observe(fork, false)
	f.want(fork, p, model.SourceLineage)
}

func TestAPinLastsUntilAnotherSessionTakesThePane(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	pinned, fork := f.worker("pinned", p), f.worker("fork", p, "pinned")
	f.pin("pinned", p)
	f.Observe(pinned, false)
	f.Observe(fork, false)
	f.pin("never-started", p)
	f.wantStill(pinned, p, model.SourcePin)
	f.want(fork, p, model.SourceLineage)

	f.inPane(p)
	f.wantDetached(pinned)
	f.wantDetached(fork)
}

func TestAPinFollowsTheCallersTerminalOverItsClaim(t *testing.T) {
	f := newFixture(t)
	claimed, elsewhere := f.Tmux().Window("a"), f.NewTmux("other").Window("b")
	elsewhere.WantText("$") // until its shell has started, no environment names its server
	if err := f.Pin(t.Context(), key("x"), claim(claimed), f.process(elsewhere.Process())); err != nil {
		t.Fatal(err)
	}
	x := f.worker("x", claimed)
	f.Observe(x, false)
	f.want(x, elsewhere, model.SourcePin)

	err := f.Pin(t.Context(), key("y"), model.PaneClaim{Socket: claimed.Tmux.Socket, ID: "%99"}, x.Process)
	if err == nil || !strings.Contains(err.Error(), "not run in a tmux pane") {
		t.Errorf("a pin to no pane: got %v, want a refusal", err)
	}
}

func TestAClosedPaneIsNoticedUnasked(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	beside := p.Split("b")
	_, neighbour := f.inPane(beside)
	session := f.worker("x", p)
	f.pin("x", p)
	f.Observe(session, false)
	f.want(session, p, model.SourcePin)

	p.Do("kill-pane")
	f.wantDetached(session)
	f.Eventually(func() error {
		have, _ := f.placed(neighbour)
		return scene.Unless(have.Address == "work:0.0", "the neighbour is at %s", have.Address)
	})
}

func TestANewServerOnTheSameSocketInheritsNothing(t *testing.T) {
	f := newFixture(t)
	old := f.NewTmux("reused").Window("a")
	pinned, posted := f.worker("pinned", old), f.worker("posted", old)
	posted.Worker = false
	f.pin("pinned", old)
	f.Close()
	old.Tmux.Process().Kill()
	if reborn := f.NewTmux("reused").Window("a"); reborn.ID != old.ID {
		t.Fatalf("the new pane is %s, not %s", reborn.ID, old.ID)
	}

	f.start()
	f.Observe(pinned, false)
	f.Observe(posted, false)
	f.wantStillDetached(pinned)
	f.wantDetached(posted)
}

func TestAnUnreachableServerLeavesTheClaim(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	missing := &scene.Pane{ID: "%7", Tmux: &scene.Tmux{Socket: filepath.Join(f.Dir, "missing")}}
	server := p.Tmux.Process()
	server.Signal(syscall.SIGSTOP)
	defer server.Signal(syscall.SIGCONT)
	for id, claimed := range map[model.SessionID]*scene.Pane{"hung": p, "missing": missing} {
		session := f.worker(id, claimed)
		session.Worker = false
		f.Observe(session, false)
		f.want(session, claimed, model.SourcePosted)
	}
}

func TestTheOldestBindingGoesAtTheCap(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	f.pin("root", p)
	fork := f.worker("", p, "root")
	for i := range model.MaxBindings {
		fork.Key = key(model.SessionID(fmt.Sprint("fork", i)))
		f.Observe(fork, false)
	}
	f.wantStill(fork, p, model.SourceLineage)
	f.locked(func() {
		if count := strings.Count(string(f.saved), `"session"`); count != model.MaxBindings || strings.Contains(string(f.saved), `"root"`) {
			t.Errorf("%d bindings are saved; want %d, without the first", count, model.MaxBindings)
		}
	})
}

func TestUnreadableSavedBindingsAreDropped(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	session := f.worker("x", p)
	f.pin("x", p)
	good := string(f.saved)
	for _, saved := range []string{good[:len(good)/2], strings.Replace(good, `"version":1`, `"version":2`, 1), "null"} {
		f.locked(func() { f.saved = []byte(saved) })
		f.start()
		f.Observe(session, false)
		f.wantStillDetached(session)
	}
	f.locked(func() { f.saved = []byte(good) })
	f.start()
	f.Observe(session, false)
	f.want(session, p, model.SourcePin)
}

func TestInputBindsUntilTheClientExits(t *testing.T) {
	f := newFixture(t)
	first := f.Tmux().Window("first")
	// A launcher leads the foreground group, with the agent beneath it.
	view := f.Tmux().Window("view").Enter(`sh -c 'claude agents; true'`).WantText("Pick an agent")
	one, two := f.worker("one", first), f.worker("two", first)
	client := view.Attach().Type("a")
	view.WantText("agent: a")
	f.Observe(one, true)
	f.want(one, view, model.SourceInput)

	client.Type("b")
	view.WantText("agent: ab")
	f.Observe(two, true)
	f.want(two, view, model.SourceInput)
	f.wantDetached(one)

	client.Type("\x03")
	f.wantDetached(two)
}

func TestInputLeavesATieUnresolved(t *testing.T) {
	f := newFixture(t)
	left := f.agentsView("left")
	right := f.Tmux().Session("other", 80, 24, "right").Enter("claude agents").WantText("Pick an agent")
	one, other := left.Attach(), right.Attach()
	f.Eventually(func() error {
		one.Type("a")
		other.Type("a")
		times := strings.Fields(f.Tmux().Do("list-clients", "-F", "#{client_activity}"))
		return scene.Unless(times[0] == times[1], "the keys came at %v", times)
	})
	session := f.worker("x", left)
	f.Observe(session, true)
	f.wantStillDetached(session)
}

func BenchmarkObserveWithNothingNew(b *testing.B) {
	tracker := pane.NewTracker(pane.Options{Placed: func(model.SessionKey, *model.Pane, bool) {}})
	defer tracker.Close()
	session := pane.Session{Key: key("x"), Ancestors: func() []model.SessionID { return nil }}
	for b.Loop() {
		tracker.Observe(session, false)
	}
}
