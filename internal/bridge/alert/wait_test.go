package alert

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	apiAsks   = "blocked | api needs approval | Bash: make"
	apiIsDone = "done | api is done | last words"
	vetoTime  = 1200 * time.Millisecond
)

// show changes a session's row now, and lets some time pass.
func (s *scene) show(name string, state model.State, then time.Duration, requests ...string) {
	session := row(name, state, requests...)
	session.Since = time.Now()
	s.Observe(session)
	time.Sleep(then)
}

func (s *scene) wantCount(count int) {
	s.t.Helper()
	s.set(func() {
		if len(s.raised) != count {
			s.t.Errorf("want %d alerts by now, have %q", count, s.raised)
		}
	})
}

func TestVetoedStopsRaiseOneAlertWithinFiveSeconds(t *testing.T) {
	t.Parallel()
	for status, firstVeto := range map[model.Status]time.Duration{model.StatusBusy: 3 * time.Second, "": mergeWindow / 2} {
		play(t, func(s *scene) {
			s.set(func() { s.status = status })
			for _, veto := range []time.Duration{firstVeto, vetoTime, vetoTime} {
				s.show("api", model.StateDone, veto)
				s.show("api", model.StateWorking, time.Second)
			}
			s.show("api", model.StateDone, 5*time.Second)
			s.wantCount(1)
		}, apiIsDone)
	}
}

func TestAnOrdinaryStopIsNotDelayed(t *testing.T) {
	t.Parallel()
	for _, status := range []model.Status{model.StatusIdle, ""} {
		play(t, func(s *scene) {
			s.set(func() { s.status = status })
			for turn := range 2 {
				s.Prompted(row("api", "").Key())
				s.show("api", model.StateWorking, time.Second)
				s.show("api", model.StateDone, mergeWindow+time.Millisecond)
				s.wantCount(turn + 1)
			}
		}, apiIsDone, apiIsDone)
	}
}

func TestAStopInDoubtDelaysNothingElse(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.set(func() { s.status = model.StatusBusy })
		s.show("api", model.StateDone, 0)
		s.show("web", model.StateDone, time.Second)
		s.show("api", model.StateApproval, mergeWindow+time.Millisecond, "make")
		s.wantCount(1)
		s.set(func() { s.status = model.StatusIdle })
		time.Sleep(mergeWindow)
		s.wantCount(2)
	}, apiAsks, "done | web is done | last words")
}

func TestStopsThatWaitedStillMerge(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.set(func() { s.status = model.StatusBusy })
		time.Sleep(100 * time.Millisecond)
		s.show("api", model.StateDone, 100*time.Millisecond)
		s.show("web", model.StateDone, 0)
	}, "done | 2 sessions are done | api: last words · web: last words")
}

func TestALeadIsDoneOnceItsTeamIs(t *testing.T) {
	t.Parallel()
	for name, wakeLead := range map[string]bool{"woken by each result": true, "never woken": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, func(s *scene) {
				s.set(func() { s.status = model.StatusIdle })
				for _, teammate := range []string{"tester", "writer"} {
					s.SetLead(row(teammate, "").Key(), "api")
					s.show(teammate, model.StateWorking, 0)
				}
				s.show("api", model.StateDone, time.Minute)
				s.show("tester", model.StateApproval, time.Minute, "make")
				for _, teammate := range []string{"tester", "writer"} {
					s.wantCount(1)
					if s.show(teammate, model.StateDone, 3*time.Second); wakeLead {
						s.show("api", model.StateWorking, time.Second)
						s.show("api", model.StateDone, time.Minute)
					}
				}
			}, "blocked | tester needs approval | Bash: make", apiIsDone)
		})
	}
}

func TestAnAlertForThePaneInFrontWaitsForThePersonToLeave(t *testing.T) {
	t.Parallel()
	const asks, isDone = "blocked | front needs approval | Bash: make", "done | front is done | last words"
	for name, c := range map[string]struct {
		state model.State
		// meanwhile is what happens a few seconds later, while they still count as there.
		meanwhile func(*scene)
		want      []string
	}{
		"a request, and they walk away": {model.StateApproval, func(*scene) {}, []string{asks}},
		"a request that they leave":     {model.StateApproval, func(s *scene) { s.press(0) }, []string{asks}},
		"a request that they answer":    {model.StateApproval, func(s *scene) { s.show("front", model.StateWorking, 0) }, nil},
		"done, and they walk away":      {model.StateDone, func(*scene) {}, []string{isDone}},
		"done, and they move on":        {model.StateDone, func(s *scene) { s.press(0) }, nil},
		"done, and they stay":           {model.StateDone, func(s *scene) { s.press(time.Hour) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, func(s *scene) {
				s.press(10 * time.Second)
				if c.state == model.StateApproval {
					s.show("front", c.state, 5*time.Second, "make")
				} else {
					s.show("front", c.state, 5*time.Second)
				}
				s.wantCount(0)
				c.meanwhile(s)
				time.Sleep(6 * time.Second)
				s.wantCount(len(c.want))
			}, c.want...)
		})
	}
}

func TestAMutedSessionAlertsOnlyWhileItsAgentWaits(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		for _, session := range []model.Session{
			row("api", model.StateDone), row("api", model.StateFailed), row("api", model.StateWaiting),
			row("api", model.StateApproval, "make"), row("api", model.StateOrphan),
		} {
			session.MutedBy = &model.Mute{Agent: "claude"}
			s.Observe(session)
			s.later()
		}
		s.Observe(row("api", model.StateOrphan)) // unmuting is no news
	}, "blocked | api is waiting for an answer | last words", apiAsks)
}
