package pane_test

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/pane"
)

// twoPolls is long enough for a false visit to be reported.
const twoPolls = 2500 * time.Millisecond

func (f *fixture) hasVisits(want int) func() error {
	return func() (err error) {
		f.locked(func() { err = scene.Unless(f.visits == want, "%d visits, want %d", f.visits, want) })
		return err
	}
}

func TestComingToThePaneIsAVisit(t *testing.T) {
	f := newFixture(t)
	elsewhere, p := f.Tmux().Window("elsewhere"), f.Tmux().Window("a")
	_, session := f.inPane(p)
	f.Await(session.Key, pane.Visit{Wanted: true})
	f.Refresh(t.Context())

	client := elsewhere.Attach().Type("x")
	f.Throughout(twoPolls, f.hasVisits(0))
	client.Show(p)
	f.Eventually(f.hasVisits(1))

	f.Await(session.Key, pane.Visit{})
	client.Show(elsewhere)
	f.Refresh(t.Context())
	client.Show(p)
	f.Throughout(twoPolls, f.hasVisits(1))
}

func TestAPaneAlreadyInFrontIsVisitedByTyping(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	_, session := f.inPane(p)
	client := p.Attach()
	f.Await(session.Key, pane.Visit{Wanted: true})
	f.Throughout(twoPolls, f.hasVisits(0))
	client.Type("x")
	f.Eventually(f.hasVisits(1))
}

func TestTypingInAPopupOverThePaneIsNoVisit(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	_, session := f.inPane(p)
	f.Tmux().Do("bind-key", "a", "display-popup", "-E", "cat >"+f.Dir+"/popup")
	client := p.Attach()
	f.Await(session.Key, pane.Visit{Wanted: true})
	// The shell has just read the pane's terminal, whose access time is kept to 8 s.
	f.Throughout(time.Until(time.Now().Truncate(8*time.Second).Add(8100*time.Millisecond)), f.hasVisits(0))

	client.Type("\x02a")
	f.Eventually(func() error {
		client.Type("j\r")
		return scene.Unless(f.ReadFile(f.Dir+"/popup") != "", "the popup has read nothing")
	})
	f.Throughout(twoPolls, f.hasVisits(0))
}
