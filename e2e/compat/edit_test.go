package compat

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/steer"
)

func TestNoEditIsApprovedWhereAReleaseWouldRunTheOriginal(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		for name, versions := range map[string][2]string{"its bridge": {release, today}, "its senders": {today, release}} {
			t.Run(name, func(t *testing.T) {
				s := crossed(t, versions[0], versions[1])
				build := asks(s, working(s, s.Claude("billing")), "make build")
				s.Guarded("docs").Prompt("make docs")
				s.Headless("site").Ask(t.Context(), "make site")
				for _, command := range []string{"make build", "make docs", "make site"} {
					id := string(s.WantAsked(command).Request.ID)
					s.MustFail("agenttui deny "+id+" --reason 'run this instead: make test'", today, "approve", id, "--command", "make test")
				}
				if log := s.Log(); len(log) > 0 {
					t.Fatalf("something was decided: %+v", log)
				}

				s.UseBinary(today)
				dashboard := s.Dashboard(120, 30).WantText("Needs attention (3)", "$ make build").Decide("e")
				dashboard.WantText("Say what to run instead", "older").Paste(" test").WantText("make build test").Decide("Enter")
				if message := build.WantPhase(steer.Denied).WantDecision().Message; !strings.HasSuffix(message, "run this instead: make build test") {
					t.Errorf("the agent was told %q", message)
				}
			})
		}
	})
}
