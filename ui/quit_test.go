package ui

import (
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestEveryWayOfQuittingAsksBeforeItLosesAMessage(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string][]string{"q": {"q"}, "a jump": {"enter"}, "a start": {"n", "enter"}, "a resume": {"N", "enter"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, _ := starting(t, true)
			if h.tap("r", "round once", "esc").tap(keys...).hit("enter"); h.quit {
				t.Fatal("it quit")
			}
			h.wantText("Message to api", "round once").tap("esc", "r").wantText("round once")
			if h.tap("esc", "q", "enter"); !h.quit {
				t.Errorf("it did not quit:\n%s", h.screen())
			}
		})
	}
}

func TestEveryWayOfQuittingAsksBeforeItLosesAStartForm(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string][]string{"q": {"q"}, "a jump": {"enter"}, "a resume": {"N", "enter"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, _ := starting(t, true)
			if h.abandonForm().tap(keys...); h.quit {
				t.Fatal("it quit")
			}
			if h.wantText("/src/api", "purge", "drop the tables").tap("esc", "n", "ctrl+x", "esc", "q"); !h.quit {
				t.Errorf("it did not quit once the form was discarded:\n%s", h.screen())
			}
		})
	}
}

func TestQuittingNamesADraftThatHasNoRow(t *testing.T) {
	t.Parallel()
	h, _ := starting(t, false)
	h.tap("r", "round once", "esc", "space", "r", "continue", "esc")
	h.update("", model.Update{Reset: true}).tap("q").wantText("Message to api", "round once", "Message to several sessions", "continue")
}

func TestABlankMessageDoesNotHoldUpQuitting(t *testing.T) {
	t.Parallel()
	h, _ := starting(t, false)
	if h.tap("r", "space", "esc", "q"); !h.quit {
		t.Errorf("it did not quit:\n%s", h.screen())
	}
}
