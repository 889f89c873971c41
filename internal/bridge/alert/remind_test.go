package alert

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

const night = 9 * time.Hour

func (s *scene) remindAfter(wait time.Duration) { s.Configure(config.Config{RemindAfter: wait}) }

func apiReminder(wait string) string {
	return "blocked | Reminder after " + wait + ": api needs approval | Bash: make"
}

func TestRemindersAreOffUntilSet(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.show("api", model.StateApproval, night, "make")
		s.wantCount(1)
		s.remindAfter(10 * time.Minute)
	}, apiAsks, apiReminder("9h"))
}

func TestANightBringsFewReminders(t *testing.T) {
	t.Parallel()
	inPane := func(wait string) string {
		return "blocked | Reminder after " + wait + ": api is waiting for an answer | last words"
	}
	play(t, func(s *scene) {
		s.remindAfter(10 * time.Minute)
		s.show("api", model.StateApproval, time.Hour, "make")
		s.show("api", model.StateWaiting, night) // the request has timed out
	}, apiAsks, apiReminder("10m"), apiReminder("20m"), apiReminder("40m"), inPane("1h20m"), inPane("2h40m"), inPane("5h20m"))
}

func TestWhatEndsReminders(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*scene){
		"an answer":    func(s *scene) { s.show("api", model.StateWorking, 0) },
		"quarantine":   func(s *scene) { s.show("api", model.StateQuarantined, 0, "make") },
		"its row left": func(s *scene) { s.Forget(row("api", "").Key()) },
		"the setting":  func(s *scene) { s.remindAfter(0) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, func(s *scene) {
				s.remindAfter(10 * time.Minute)
				s.show("api", model.StateApproval, 20*time.Minute, "make")
				end(s)
				time.Sleep(night)
			}, apiAsks, apiReminder("10m"))
		})
	}
}

func TestAFinishedTurnGetsNoReminder(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.remindAfter(10 * time.Minute)
		s.show("api", model.StateDone, night)
	}, apiIsDone)
}

func TestAMuteEndsTheRemindersOfAFailureButNotOfARequest(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.remindAfter(10 * time.Minute)
		rows := []model.Session{row("api", model.StateApproval, "make"), row("web", model.StateFailed)}
		started := time.Now()
		for _, mute := range []*model.Mute{nil, {Agent: "claude"}} {
			for _, session := range rows {
				session.Since, session.MutedBy = started, mute
				s.Observe(session)
			}
			time.Sleep(15 * time.Minute)
		}
	},
		"blocked | 2 sessions need you | api: Bash: make · web: last words",
		"blocked | Reminder after 10m: 2 sessions need you | api: Bash: make · web: last words",
		apiReminder("20m"))
}

func TestOneReminderCoversAllThatWaits(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.remindAfter(10 * time.Minute)
		s.show("api", model.StateApproval, time.Minute, "make")
		s.show("api", model.StateApproval, 2*time.Minute, "make", "lint")
		s.show("web", model.StateApproval, 16*time.Minute, "test")
	}, apiAsks, "blocked | api needs approval | Bash: lint", "blocked | web needs approval | Bash: test",
		"blocked | Reminder after 10m: 2 sessions need you | api: Bash: make (+1 more) · web: Bash: test")
}

func TestAReminderLeavesOutThePaneInFront(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.remindAfter(10 * time.Minute)
		s.press(0)
		s.show("front", model.StateApproval, 9*time.Minute, "make")
		s.press(2 * time.Minute)
		time.Sleep(12 * time.Minute)
	}, "blocked | front needs approval | Bash: make", "blocked | Reminder after 20m: front needs approval | Bash: make")
}

func TestRemindersGoOnAfterARestart(t *testing.T) {
	t.Parallel()
	play(t, func(s *scene) {
		s.remindAfter(10 * time.Minute)
		for _, restored := range []model.Session{row("api", model.StateApproval, "make"), row("web", model.StateDone)} {
			restored.Since = time.Now().Add(-15 * time.Hour)
			s.Prime(restored)
			s.Observe(restored)
		}
		time.Sleep(15*time.Hour - time.Second)
		s.wantCount(0)
	}, apiReminder("1d6h"))
}
