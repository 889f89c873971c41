package pane_test

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/pane"
)

// wantPresent waits until the person counts as there for this long after their last key. Zero is not there.
func (f *fixture) wantPresent(s pane.Session, want time.Duration, when string) {
	f.t.Helper()
	f.Eventually(func() error {
		p := f.Presence(f.t.Context(), s.Key)
		// A presence that has only run out was not ended by what the test did.
		if want == 0 && !p.LastKey.IsZero() && time.Since(p.LastKey) > 9*time.Second {
			f.t.Fatalf("%s: the person still counted as there", when)
		}
		return scene.Unless(p.Until.IsZero() == (want == 0) && (want == 0 || p.Until.Sub(p.LastKey) == want), "%s: got %+v, want %v", when, p, want)
	})
}

func TestPresenceLastsLongerWithTheFocus(t *testing.T) {
	f := newFixture(t)
	elsewhere, p := f.Tmux().Window("elsewhere"), f.Tmux().Window("a")
	_, session := f.inPane(p)
	f.wantPresent(session, 0, "with no client")
	client := p.Attach()
	f.wantPresent(session, time.Minute, "with a client on the pane")
	client.Type("\x1b[O")
	f.wantPresent(session, 0, "with the terminal out of focus")
	client.Type("\x1b[I")
	f.wantPresent(session, time.Minute, "with the focus back")
	f.Tmux().Do("set-option", "-s", "focus-events", "off")
	client.Type("x")
	f.wantPresent(session, 10*time.Second, "with no word of the focus")
	client.Type("x").Show(elsewhere)
	f.wantPresent(session, 0, "with the client elsewhere")
}

func TestThePersonIsAtTheClientThatTheyUsedLast(t *testing.T) {
	f := newFixture(t)
	p, elsewhere := f.Tmux().Window("a"), f.Tmux().Session("other", 80, 24, "elsewhere")
	_, session := f.inPane(p)
	here, there := p.Attach(), elsewhere.Attach()
	for _, at := range []*scene.Client{there, here, there} {
		f.Eventually(func() error {
			at.Type("x")
			present := !f.Presence(t.Context(), session.Key).Until.IsZero()
			return scene.Unless(present == (at == here), "present: %t", present)
		})
	}
}

func TestNobodyIsAtALockedClient(t *testing.T) {
	f := newFixture(t)
	p := f.Tmux().Window("a")
	_, session := f.inPane(p)
	p.Attach()
	f.wantPresent(session, time.Minute, "with a client on the pane")
	f.Tmux().Do("set-option", "-g", "lock-command", "cat", ";", "lock-server")
	f.wantPresent(session, 0, "with the client locked")
}
