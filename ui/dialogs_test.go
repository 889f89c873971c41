package ui

import (
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// oneKeyAway lists the ways to each screen on which one more key would decide a request or change a rule.
var oneKeyAway = map[string]struct{ keys, shows, last string }{
	"a rule":             {"R", "Make a rule", "enter"},
	"a suggestion":       {"5 G enter", "Add a rule", "enter"},
	"a revoke":           {"5 x", "Revoke this rule", "enter"},
	"an edit":            {"e s", "Edit the command", "enter"},
	"a fold":             {"j a", "Approve 2 requests", "a"},
	"marks":              {"space space a", "Approve 3 requests", "a"},
	"a warning":          {"j j a", "again to approve", "a"},
	"an edit, warned of": {"j j e s enter", "Approve this command?", "enter"},
}

// eachOneKeyAway brings a dashboard to each of those screens, and checks that try changes nothing there.
func eachOneKeyAway(t *testing.T, try func(h *harness, last string)) {
	t.Helper()
	for name, way := range oneKeyAway {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reach := func() *harness {
				h := withRules(t, 100, 30, Options{Mouse: true})
				h.put(h.checked("billing", bash("go test ./invoice"))).wait(time.Second).vets("api", "web").put(h.checked("infra", destroy))
				return h.tap(strings.Fields(way.keys)...).wantText(way.shows).wait(3 * time.Second)
			}
			h := reach()
			try(h, way.last)
			h.wait(3*time.Second).wantAnswers(answers{}).wantRuleChanges("", 0)

			bridge := reach().tap(way.last).bridges[""]
			bridge.Edit(func() {
				if len(bridge.Answers)+len(bridge.Rules.Changes) == 0 {
					t.Errorf("%s does nothing here, so this is no trial", way.last)
				}
			})
		})
	}
}

func TestNoClickConfirms(t *testing.T) {
	t.Parallel()
	eachOneKeyAway(t, func(h *harness, _ string) {
		for y := h.height - 1; y >= 0; y-- {
			for x := 1; x < h.width; x += 9 {
				for _, button := range []tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonLeft, tea.MouseButtonWheelDown} {
					h.send(tea.MouseMsg{X: x, Y: y, Action: tea.MouseActionPress, Button: button})
				}
			}
		}
	})
}

func TestNoPasteConfirms(t *testing.T) {
	t.Parallel()
	eachOneKeyAway(t, func(h *harness, last string) {
		h.send(tty.KeyOf(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("a\nRe 5\n"), Paste: true})).hit(last)
	})
}

func TestNothingIsConfirmedWhileTheBridgeIsLost(t *testing.T) {
	t.Parallel()
	eachOneKeyAway(t, func(h *harness, last string) { h.lose("").wait(3 * time.Second).tap(last) })
}

func TestNothingIsConfirmedOnAScreenTooSmallToShowIt(t *testing.T) {
	t.Parallel()
	eachOneKeyAway(t, func(h *harness, last string) { h.resize(12, 3).wait(3*time.Second).tap(last, last) })
}

func TestReboundKeysOpenAndConfirm(t *testing.T) {
	t.Parallel()
	keys := map[string][]string{"approve": {"y"}, "mark": {"v"}, "make_rule": {"ctrl+r"}, "edit": {"E"}}
	h := withRules(t, 120, 30, Options{Keys: keys}).wait(time.Second).vets("api", "web").wantText("ctrl+r make rule", "E edit")
	h.tap("E").wantText("Edit the command").tap("esc").wait(time.Second).send(tty.KeyOf(tea.KeyMsg{Type: tea.KeyCtrlR}))
	h.tap("enter").wantRuleChanges("", 1).tap("j", "v", "y").wantText("y approve 2 requests").tap("a").wantAnswers(answers{})
	h.tap("y").wantAnswers(all(approved, "api", "web"))
}

func TestThePaletteOpensEachDialog(t *testing.T) {
	t.Parallel()
	run := func(h *harness, name string) *harness { return h.tap(":").typeOut(name).tap("enter") }
	h := withRules(t, 100, 30, Options{}).wait(time.Second).vets("api", "web")
	run(h, "make rule").wantText("Make a rule").tap("esc", "j")
	run(h, "approve").wantText("Approve 2 requests").tap("esc")
	run(run(h, "fold"), "mark").wantText("1 marked")
	run(h, "deny").wantText("Deny 1 request").tap("esc")
	run(run(h, "view rules"), "revoke").wantText("Revoke this rule").tap("esc")
	run(h, "new rule").wantText("Add a rule").wantAnswers(answers{}).wantRuleChanges("", 0)
}

func TestTheHelpBeginsWithTheKeysOfTheScreenThatItWasOpenedOn(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 60, 12, Options{}).asks("billing", edit)
	h.tap("?").wantText("Approve and always allow").tap("esc", "v", "?").wantText("Comment on the whole file").wantNoText("Approve")
}

func TestOneSessionIsConfirmedBeneathItsRow(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{}).works("billing").works("shop")
	h.tap("I").wantText("Working (2)", "Interrupt 1 session")
	h.tap("esc", "space", "space", "I").wantText("Interrupt 2 sessions").wantNoText("Working (2)")
}

func TestAWaitingRowDoesNotClaimToHaveAPane(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 24, Options{})
	h.put(h.session("billing", model.StateWaiting, "Answer in its editor: Which port?")).wantText("Waiting for an answer").wantNoText("in its pane")
}
