package ui

import (
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// reviewing returns a dashboard whose one session has finished, and has its review open.
func reviewing(t *testing.T, options Options) (*harness, *screentest.Reviews) {
	t.Helper()
	h := newHarness(t, 120, 30, options)
	reviews := h.bridges[""].ServeReviews(model.FileDiff{Path: "total.go", Digest: "1", Patch: []byte("@@ -1 +1 @@\n-each\n+sum\n")})
	return h.put(h.session("billing", model.StateDone, "Done")).tap("v").wantText("+sum"), reviews
}

func (h *harness) comment(text string) *harness { return h.tap("C").tap(text, "enter") }

func (h *harness) command(name string) *harness { return h.tap(":").tap(name, "enter") }

func TestEveryWayOutOfAReviewRecordsTheLookOnce(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*harness){
		"back":        func(h *harness) { h.tap("esc") },
		"a tab's key": func(h *harness) { h.tap("3") },
		"a click on a tab": func(h *harness) {
			h.send(tea.MouseMsg{Action: tea.MouseActionPress, Button: tea.MouseButtonLeft, X: 16})
		},
		"the palette":       func(h *harness) { h.command("history") },
		"quit":              func(h *harness) { h.tap("q") },
		"the palette, quit": func(h *harness) { h.command("quit") },
		"from over it":      func(h *harness) { h.tap("c", "q") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, reviews := reviewing(t, Options{})
			if leave(h); len(reviews.Looks) != 1 || h.env.Stack.Covered() != h.quit {
				t.Errorf("the looks are %q, and quit is %v:\n%s", reviews.Looks, h.quit, h.screen())
			}
		})
	}
}

func TestTheConversationAndTheReviewTakeTurnsAndKeepTheirPlaces(t *testing.T) {
	t.Parallel()
	h, _ := reviewing(t, Options{})
	h.tap("G", "c", "v", "c").wantText("Conversation").tap("v").wantText("▌        1 +sum")
	if h.tap("v").command("review").tap("esc", "esc"); h.env.Stack.Covered() {
		t.Errorf("more than two screens were open:\n%s", h.screen())
	}
}

func TestTheConversationOpensOnTheSessionUnderReviewOnceThatHasExited(t *testing.T) {
	t.Parallel()
	h, _ := reviewing(t, Options{})
	h.update("", model.Update{Removed: []model.SessionKey{{Agent: "claude", ID: "billing"}}}).works("other")
	h.tap("c").wantText("billing · Conversation · exited")
}

func TestACommentIsSavedWhenItsBridgeIsBackThoughTheReviewHasClosed(t *testing.T) {
	t.Parallel()
	h, reviews := reviewing(t, Options{})
	h.lose("").comment("Split this").wantText("Not saved").tap("esc")
	if h.update("", model.Update{Reset: true}); len(reviews.Review.Comments) != 1 {
		t.Errorf("the bridge has %+v", reviews.Review.Comments)
	}
}

func TestQuittingAsksBeforeItLosesAComment(t *testing.T) {
	t.Parallel()
	h, _ := reviewing(t, Options{})
	if h.lose("").comment("Split this").tap("esc", "q", "q", "esc", "q").hit("enter"); h.quit {
		t.Fatal("it quit")
	}
	if h.wantText("not saved", "total.go", "Split this").tap("enter"); !h.quit {
		t.Errorf("it did not quit:\n%s", h.screen())
	}
}

func TestQuittingWaitsOnlyBrieflyForALook(t *testing.T) {
	t.Parallel()
	h, _ := reviewing(t, Options{})
	h.wait(time.Second).Update(tty.KeyOf(screentest.Key("q"))) // its call is never made, and so never ends
	if h.wait(2 * time.Second); !h.quit {
		t.Errorf("it did not quit:\n%s", h.screen())
	}
}

func TestTypingThatRunsOnAfterACommentSendsAndDeletesNothing(t *testing.T) {
	t.Parallel()
	for _, keys := range []map[string][]string{nil, {"send_comments": {"t"}, "delete_comment": {"e"}}} {
		for _, rest := range []string{"s\n", "so\n\n", "x is wrong\n", "next\n", "t\n", "the end\n", "end\n"} {
			h, reviews := reviewing(t, Options{Keys: keys})
			h.comment("First").tap("n", "enter").typeOut(" and more\n" + rest).wait(3 * time.Second)
			if len(reviews.Sent) > 0 || len(reviews.Review.Comments) != 1 {
				t.Errorf("with the keys %v, %q sent %q and left %+v", keys, rest, reviews.Sent, reviews.Review.Comments)
			}
		}
	}
}

func TestNoKeyDecidesInAReviewOrJustAfterIt(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", edit)
	h.tap("v").wantText("what this request would change").tap("a", "d", "enter", "s")
	h.tap("G").hit("esc").hit("a").wantText("only just come up").wantAnswers(answers{})
}

func TestThePaletteDeletesOnlyTheCommentThatItOpenedOn(t *testing.T) {
	t.Parallel()
	h, reviews := reviewing(t, Options{})
	h.comment("First").comment("Second").tap("n", ":", "delete comm")
	h.send(tea.MouseMsg{Action: tea.MouseActionPress, Button: tea.MouseButtonWheelDown, X: 60, Y: 5})
	if h.tap("enter"); len(reviews.Review.Comments) != 2 {
		t.Errorf("the bridge has %+v", reviews.Review.Comments)
	}
	h.wantText("changed since the palette opened")
}

func TestAnyKeysSizesAndLossesAmongTheScreensOfASessionLeaveAFrameThatFits(t *testing.T) {
	t.Parallel()
	keys := rapid.SampledFrom(strings.Fields("c c v v 4 1 C s x n l r / : q G j tab space enter enter esc word"))
	sizes := rapid.SampledFrom([]int{0, 9, 10, 12, 24, 30, 31, 80, 100, 200})
	h, _ := reviewing(t, Options{})
	rapid.Check(t, func(r *rapid.T) {
		for range 8 {
			switch rapid.IntRange(0, 9).Draw(r, "event") {
			case 0:
				h.resize(sizes.Draw(r, "width"), sizes.Draw(r, "height"))
			case 1:
				h.lose("")
			case 2:
				h.update("", model.Update{Reset: true})
			case 3, 4:
				h.put(h.session("billing", model.StateDone, "Done"))
			default:
				h.tap(keys.Draw(r, "key"))
			}
			if err := overflow(h); err != nil && h.height > 0 {
				r.Fatal(err)
			}
		}
	})
}
