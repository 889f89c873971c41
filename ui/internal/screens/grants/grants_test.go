package grants_test

import (
	"testing"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func offered(t *testing.T) *screentest.Rig {
	t.Helper()
	detail := screentest.Bash("make")
	detail.Content.Grants = []model.Grant{{Allows: "make"}, {Allows: "accept edits", ChangesMode: true}, {Allows: "go test"}}
	return screentest.New(t, sessions.New).Asks("billing", detail).Press("A")
}

func TestAChangeOfModeIsNeverTickedWithAnotherGrant(t *testing.T) {
	t.Parallel()
	r := offered(t).WantText("[x] make", "[ ] accept edits", "[x] go test")
	r.Press("2").WantText("[ ] make", "[x] accept edits", "[ ] go test").Press("2").WantOff("enter", "Tick what to grant")
	r.Press("2", "3", "enter").WantAnswer("billing", model.Answer{Outcome: model.Approved, Grants: []int{2}})
}

func TestGrantsOfARequestThatChangedAreNotGiven(t *testing.T) {
	t.Parallel()
	offered(t).Asks("billing", screentest.Bash("make purge")).WantOff("enter", "has changed").WantOff("A", "has changed")
}
