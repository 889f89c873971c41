package palette_test

import (
	"testing"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/palette"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func opened(t *testing.T) *screentest.Rig {
	t.Helper()
	return screentest.New(t, sessions.New).Asks("billing", screentest.Bash("make")).Open(palette.New)
}

func TestEntriesGiveTheirKeysAndWhyTheyAreOff(t *testing.T) {
	t.Parallel()
	r := opened(t).WantText("› approve           a         Approve, or answer a question", "deny stop").WantNoText("off: ")
	r.Press("al").WantText("always            A         off: The agent offers no standing").Press("backspace", "backspace")
	r.Press("re").WantText("deny reason").WantNoText("Previous row")
	r.Press("st").WantText("› restore").WantNoText("approve  ").WantOff("enter", "Only a quarantined row")
	r.Press("zzz").WantText("No command matches").WantOff("enter", "No command matches")
}

func TestADecisionMustBePickedOnPurpose(t *testing.T) {
	t.Parallel()
	r := opened(t).WantOff("enter", "Type the start of its name").Press("d").WantText("› deny ").WantOff("enter", "Type the start of its name")
	if enter, _ := r.Press("up").WantOff("enter", "Type the start of its name").Press("down", "up").Action("enter"); enter.Needs != keyguard.PauseAfter {
		t.Errorf("enter needs %d, want the most", enter.Needs)
	}
	r.Press("enter").WantAnswer("billing", model.Answer{Outcome: model.Denied}).WantNoText("Commands")
}
