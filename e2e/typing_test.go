package e2e_test

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestASentenceTypedByMistakeDecidesNothing(t *testing.T) {
	t.Parallel()
	for _, sentence := range []string{"add a test\r", "do a diff\r", "x is nil\r"} {
		t.Run(sentence[:1], func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			dashboard, first, second := twoRequests(s)
			keyboard := dashboard.Attach()
			dashboard.Decide("g")

			// The sleeps are the typist's.
			time.Sleep(time.Second)
			for _, letter := range sentence {
				keyboard.Type(string(letter))
				time.Sleep(60 * time.Millisecond)
			}
			dashboard.WantText("Ignored")
			wantOpenThroughout(s, first)
			second.WantHeld()

			dashboard.Decide("a")
			first.WantOutcome(model.Approved, model.ActorUser)
		})
	}
}
