package alert

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

const awayAfter = 5 * time.Minute

// phone is a real command. The fake clock stands still while it runs.
type phone struct {
	*scene
	conf config.Config
	log  string
}

func (s *scene) phone(remindAfter time.Duration) *phone {
	p := &phone{scene: s, log: filepath.Join(s.t.TempDir(), "log")}
	p.conf = config.Config{
		AwayAfter: awayAfter, RemindAfter: remindAfter,
		NotifyCommand: []string{"/bin/sh", "-c", `echo "$AGENTTUI_ALERT_KIND | $AGENTTUI_ALERT_TITLE | $AGENTTUI_ALERT_BODY" >>"$0"`, p.log},
	}
	s.Configure(p.conf)
	return p
}

// wantAfter lets time pass, and checks all that the command has been given.
func (p *phone) wantAfter(wait time.Duration, want ...string) {
	p.t.Helper()
	time.Sleep(wait)
	got, _ := os.ReadFile(p.log) // there is none before the first alert
	if strings.TrimSpace(string(got)) != strings.Join(want, "\n") {
		p.t.Errorf("the command got\n%swant %q", got, want)
	}
}

func (s *scene) pressInTmux() { s.set(func() { s.tmuxKey = time.Now() }) }

func TestTheCommandRunsAtOnceUnlessAKeyIsKnown(t *testing.T) {
	t.Parallel()
	for name, lastKey := range map[string]func() time.Time{
		"no key":               func() time.Time { return time.Time{} },
		"a key long ago":       func() time.Time { return time.Now().Add(-awayAfter) },
		"a clock was set back": func() time.Time { return time.Now().Add(time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, func(s *scene) {
				p := s.phone(0)
				s.set(func() { s.tmuxKey = lastKey() })
				s.show("api", model.StateApproval, 0, "make")
				p.wantAfter(time.Second, apiAsks)
			}, apiAsks)
		})
	}
}

func TestTheCommandWaitsUntilThePersonHasLeft(t *testing.T) {
	t.Parallel()
	for name, press := range map[string]func(*scene){
		"in tmux":        (*scene).pressInTmux,
		"in a dashboard": func(s *scene) { s.SawKey(time.Now()) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, func(s *scene) {
				p := s.phone(0)
				press(s)
				s.show("api", model.StateApproval, time.Second, "make")
				s.wantCount(1) // the routes at the desk do not wait
				for range 20 {
					p.wantAfter(time.Minute)
					press(s)
				}
				p.wantAfter(awayAfter - time.Second)
				p.wantAfter(2*time.Second, apiAsks)
				p.wantAfter(night, apiAsks)
				if s.tmuxCalls > 8 {
					t.Errorf("tmux was asked %d times, and about once in each away_after would do", s.tmuxCalls)
				}
			}, apiAsks)
		})
	}
}

func TestTheCommandGetsOnlyWhatStillWaits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		first, then model.State
		want        []string
	}{
		"answered":    {model.StateApproval, model.StateWorking, nil},
		"quarantined": {model.StateApproval, model.StateQuarantined, nil},
		"handed back": {model.StateApproval, model.StateWaiting, []string{"blocked | api is waiting for an answer | last words"}},
		"seen":        {model.StateDone, model.StateIdle, nil},
		"not seen":    {model.StateDone, model.StateDone, []string{apiIsDone}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first, raised := row("api", c.first), apiIsDone
			if c.first == model.StateApproval {
				first, raised = row("api", c.first, "make"), apiAsks
			}
			play(t, func(s *scene) {
				p := s.phone(0)
				s.pressInTmux()
				s.Observe(first)
				s.later()
				s.Observe(row("api", c.then))
				p.wantAfter(night, c.want...)
			}, raised)
		})
	}
}

func TestAlertsThatWaitedReachTheCommandAsOne(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		p := s.phone(0)
		s.pressInTmux()
		s.show("api", model.StateApproval, time.Minute, "make")
		s.show("api", model.StateApproval, time.Minute, "make", "lint")
		s.show("api", model.StateApproval, time.Minute, "lint")
		s.show("web", model.StateApproval, time.Minute, "test")
		p.wantAfter(night, "blocked | 2 sessions need you | api: Bash: lint · web: Bash: test")
	}, apiAsks, "blocked | api needs approval | Bash: lint", "blocked | web needs approval | Bash: test")
}

func TestTakingTheSettingAwayLetsGoOfWhatWaits(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		p := s.phone(0)
		s.pressInTmux()
		s.show("api", model.StateApproval, 0, "make")
		p.wantAfter(time.Minute)
		p.conf.AwayAfter = 0
		s.Configure(p.conf)
		p.wantAfter(time.Second, apiAsks)
	}, apiAsks)
}

func TestRemindersWaitForThePersonToLeaveToo(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		p := s.phone(4 * time.Minute)
		s.pressInTmux()
		s.show("api", model.StateApproval, 0, "make")
		p.wantAfter(9*time.Minute, apiAsks) // at 5m, as news to the phone, though the desk had a reminder
		s.pressInTmux()
		p.wantAfter(4*time.Minute, apiAsks)
		p.wantAfter(2*time.Minute, apiAsks, apiReminder("14m"))
	}, apiAsks, apiReminder("4m"), apiReminder("10m"))
}
