package alert

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 explores afresh
	goleak.VerifyTestMain(m)
}

// scene is an Alerter on a fake clock. Only the pane of the session "front" can be in front.
type scene struct {
	*Alerter
	t      *testing.T
	mu     sync.Mutex
	raised []string
	// status is what the registry says of every session.
	status                model.Status
	lastKey, presentUntil time.Time
	// tmuxKey is the last key in any tmux, and tmuxCalls counts the questions for it.
	tmuxKey   time.Time
	tmuxCalls int
}

func (s *scene) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// press has the person press a key, after which they count as at the pane for this long.
func (s *scene) press(present time.Duration) {
	s.set(func() { s.lastKey, s.presentUntil = time.Now(), time.Now().Add(present) })
}

func play(t *testing.T, script func(*scene), want ...string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &scene{t: t}
		s.press(time.Hour)
		s.Alerter = New(config.Config{}, Options{
			Presence: func(_ context.Context, key model.SessionKey) (until, lastKey time.Time) {
				if key.ID == "front" {
					s.set(func() { until, lastKey = s.presentUntil, s.lastKey })
				}
				return until, lastKey
			},
			LastKey: func(context.Context) (last time.Time) {
				s.set(func() { last, s.tmuxCalls = s.tmuxKey, s.tmuxCalls+1 })
				return last
			},
			Page: func() string { return "" },
			Status: func(model.SessionKey) (status model.Status) {
				s.set(func() { status = s.status })
				return status
			},
			Publish: func(alert model.Alert) {
				s.mu.Lock()
				defer s.mu.Unlock()
				s.raised = append(s.raised, fmt.Sprintf("%s | %s | %s", alert.Kind, alert.Title, alert.Body))
			},
			Log: slog.New(slog.DiscardHandler),
		})
		script(s)
		s.later()
		s.Close()
		if !slices.Equal(s.raised, want) {
			t.Errorf("\n got %q\nwant %q", s.raised, want)
		}
	})
}

func (*scene) later() { time.Sleep(time.Minute) }

func row(name string, state model.State, requests ...string) model.Session {
	session := model.Session{ID: model.SessionID(name), Agent: "claude", Title: name, State: state, Summary: "last words", Pane: &model.Pane{ID: "%1"}}
	for _, id := range requests {
		session.Requests = append(session.Requests, model.Request{ID: model.RequestID(id), Kind: model.Kind(state), Summary: "Bash: " + id})
	}
	return session
}

func TestWhatRaisesAnAlert(t *testing.T) {
	t.Parallel()
	var (
		working     = row("api", model.StateWorking)
		asking      = row("api", model.StateApproval, "make")
		askingTwice = row("api", model.StateApproval, "make", "lint")
		waiting     = row("api", model.StateWaiting)
		done        = row("api", model.StateDone)
		orphan      = row("api", model.StateOrphan, "make")
		quarantined = row("api", model.StateQuarantined, "make")
		pause       = model.Session{}
	)
	doneAgain := done
	doneAgain.Since = done.Since.Add(time.Minute)
	const (
		asked    = "blocked | api needs approval | Bash: make"
		waits    = "blocked | api is waiting for an answer | last words"
		finished = "done | api is done | last words"
	)
	for name, c := range map[string]struct {
		rows []model.Session
		want []string
	}{
		"a bare start":                {[]model.Session{row("api", model.StateIdle), pause, working}, nil},
		"a request, once":             {[]model.Session{asking, asking, pause, asking}, []string{asked}},
		"a second request":            {[]model.Session{asking, pause, askingTwice}, []string{asked, "blocked | api needs approval | Bash: lint"}},
		"two requests at once":        {[]model.Session{asking, askingTwice}, []string{asked + " (+1 more)"}},
		"answered at once":            {[]model.Session{asking, working}, nil},
		"a second answered at once":   {[]model.Session{asking, pause, askingTwice, asking}, []string{asked}},
		"handed back later":           {[]model.Session{asking, pause, waiting}, []string{asked}},
		"handed back at once":         {[]model.Session{asking, waiting}, []string{waits}},
		"a wait and then its request": {[]model.Session{waiting, asking}, []string{asked}},
		"an approval that is ignored": {[]model.Session{asking, pause, working, pause, waiting}, []string{asked, waits}},
		"each turn's end":             {[]model.Session{done, pause, done, pause, working, doneAgain}, []string{finished, finished}},
		"back to the same end":        {[]model.Session{done, pause, asking, pause, done, pause, askingTwice, done}, []string{finished, asked}},
		"back to an unannounced end":  {[]model.Session{done, asking, done}, []string{finished}},
		"repeated blocks":             {[]model.Session{row("api", model.StateBlocked)}, []string{"blocked | api is blocked by auto mode | last words"}},
		"a death":                     {[]model.Session{asking, pause, orphan, pause, quarantined}, []string{asked, "blocked | api has died | last words"}},
		"a failure":                   {[]model.Session{row("api", model.StateFailed)}, []string{"blocked | api has failed | last words"}},
		"a question":                  {[]model.Session{row("api", model.StateQuestion, "q")}, []string{"blocked | api has a question | Bash: q"}},
		"quarantined at once":         {[]model.Session{asking, quarantined}, nil},
		"restored":                    {[]model.Session{quarantined, pause, waiting}, nil},
		"the pane in front":           {[]model.Session{row("front", model.StateDone), done}, []string{finished}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, func(s *scene) {
				for _, session := range c.rows {
					if session.ID == pause.ID {
						s.later()
					} else {
						s.Observe(session)
					}
				}
			}, c.want...)
		})
	}
}

func TestARestartOrARowThatLeftRaisesNothing(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		restored, gone := row("api", model.StateApproval, "make"), row("web", model.StateDone)
		s.Prime(restored)
		s.Observe(restored)
		s.Observe(gone)
		s.Forget(gone.Key())
	})
}

func TestABurstIsOneAlertOfEachKind(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.Observe(row("docs", model.StateDone))
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			time.Sleep(100 * time.Millisecond)
			s.Observe(row(name, model.StateApproval, "make"))
		}
	},
		"blocked | 6 sessions need you | a: Bash: make · b: Bash: make · c: Bash: make · d: Bash: make · and 2 more",
		"done | docs is done | last words")
}

func TestASteadyStreamPutsOffNoAlert(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.Observe(row("api", model.StateDone))
		for i := range 10 {
			s.Observe(row("busy", model.StateApproval, fmt.Sprint(i)))
			time.Sleep(300 * time.Millisecond)
			s.Observe(row("busy", model.StateWorking))
		}
		s.Forget(row("api", model.StateDone).Key())
	}, "done | api is done | last words")
}

func TestAnAlertNamesAWarning(t *testing.T) {
	t.Parallel()
	warned := row("zoo", model.StateApproval, "make", "destroy")
	warned.Requests[1].Warnings = model.NewWarnings("destroys infrastructure")
	play(t, func(s *scene) {
		s.Observe(row("zoo", model.StateApproval, "make", "destroy")) // the warning comes a moment after its request
		s.Observe(warned)
	}, "blocked | zoo needs approval | ⚠ Bash: destroy (+1 more) · destroys infrastructure")
	play(t, func(s *scene) {
		for _, name := range []string{"a", "b", "c", "d"} {
			s.Observe(row(name, model.StateApproval, "ls"))
		}
		s.Observe(warned)
	}, "blocked | 5 sessions need you | zoo: ⚠ Bash: destroy (+1 more) · a: Bash: ls · b: Bash: ls · c: Bash: ls · and 1 more")
}

func TestAnAlertDoesNotSayItsNewsTwice(t *testing.T) {
	t.Parallel()
	alertOf := func(name string, state model.State, summary string) pendingAlert {
		p := pendingAlert{session: row(name, state)}
		if p.session.Summary = summary; isAsking(state) {
			p.requests = []model.Request{{Kind: model.Kind(state), Summary: summary}}
		}
		return p
	}
	done, failed := alertOf("shop", model.StateDone, "Done: Shipped."), alertOf("api", model.StateFailed, "Failed: Overloaded")
	plan := alertOf("docs", model.StatePlan, "Plan: Move it")
	for want, alerts := range map[string][]pendingAlert{
		"shop is done | Shipped.":                                             {done},
		"api has failed | Overloaded":                                         {failed},
		"docs has a plan to review | Move it":                                 {plan},
		"web needs approval | Done: rm x":                                     {alertOf("web", model.StateApproval, "Done: rm x")},
		"2 sessions are done | shop: Shipped. · web: Done":                    {done, alertOf("web", model.StateDone, "Done")},
		"2 sessions need you | docs: Plan: Move it · api: Failed: Overloaded": {plan, failed},
	} {
		if m := compose(alerts)[0]; m.Title+" | "+m.Body != want {
			t.Errorf("got %q and %q, want %q", m.Title, m.Body, want)
		}
	}
}
