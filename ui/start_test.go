package ui

import (
	"context"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

// starting returns a dashboard with one working session, and the prompts that it has started or the titles that it has resumed.
func starting(t *testing.T, inPopup bool) (h *harness, opened *[]string) {
	t.Helper()
	opened = new([]string)
	h = newHarness(t, 120, 30, Options{
		QuitAfterJump: inPopup,
		Launch: func(_ context.Context, session model.NewSession, _ func(string)) error {
			*opened = append(*opened, session.Prompt)
			return nil
		},
		PastSessions: func(context.Context) ([]model.PastSession, error) {
			return []model.PastSession{{ID: "old", Agent: "claude", Title: "yesterday"}}, nil
		},
		Resume: func(_ context.Context, session model.PastSession) error {
			*opened = append(*opened, session.Title)
			return nil
		},
	})
	return h.works("api"), opened
}

func (h *harness) abandonForm() *harness {
	return h.tap("n", "tab", "drop the tables", "tab", "purge", "esc")
}

func TestAnAnswerMeantForAnotherPaneOpensNoSession(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{"n\n": "drop the tables", "n \n": "drop the tables", "no\n": "drop the tables", "N\n": "yesterday"} {
		t.Run(typed, func(t *testing.T) {
			t.Parallel()
			h, opened := starting(t, false)
			if h.abandonForm().wait(time.Minute).typeOut(typed).wait(3 * time.Second); len(*opened) > 0 {
				t.Fatalf("it opened %q", *opened)
			}
			if h.wantText(want).tap("enter"); len(*opened) != 1 || (*opened)[0] != want {
				t.Errorf("an enter that was meant opened %q:\n%s", *opened, h.screen())
			}
		})
	}
}

func TestFiveTasksAreTypedInAMinute(t *testing.T) {
	t.Parallel()
	h, opened := starting(t, false)
	const gap = 120 * time.Millisecond
	for range 5 {
		h.wait(time.Second).hit("n").wait(gap).hit("tab").typeOut("fix the login form").wait(gap).hit("tab").typeOut("login\n")
	}
	if len(*opened) != 5 || h.time.Sub(epoch) > time.Minute {
		t.Errorf("it started %q in %v:\n%s", *opened, h.time.Sub(epoch), h.screen())
	}
}
