package ui

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestThePaletteRunsAnActionByName(t *testing.T) {
	t.Parallel()
	h := busyScreen(t, 120, 30, Options{}).tap(":").typeOut("history\n").wantText("History (3)")
	if h.tap(":").typeOut("q\n"); !h.quit {
		t.Errorf(":q did not quit:\n%s", h.screen())
	}
}

func TestThePaletteDecidesWhatItWasOpenedOn(t *testing.T) {
	t.Parallel()
	for name, size := range map[string][2]int{"wide": {120, 30}, "narrow": {80, 24}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, size[0], size[1], Options{Keys: map[string][]string{"approve": {}}}).asks("billing", bash("make"))
			h.tap(":").typeOut("appr")
			older := h.asking("", "archive", bash("make purge"))
			older.Since = epoch.Add(-time.Hour)
			h.put(older).wantText("$ make ").tap("enter").wait(aMoment).wantAnswers(answers{"billing": approved})
		})
	}
}

func TestThePaletteDecidesNothingThatCameOrChangedMeanwhile(t *testing.T) {
	t.Parallel()
	replace := func(h *harness) {
		next := h.asking("", "second", bash("make purge"))
		next.ID = "billing"
		h.put(next)
	}
	for name, test := range map[string]struct {
		before, meanwhile func(*harness)
	}{
		"another takes its place": {func(h *harness) { h.asks("billing", bash("make")) }, replace},
		"the session first asks":  {func(h *harness) { h.works("billing") }, replace},
		"it reads differently": {
			func(h *harness) { h.asks("billing", bash("make")) },
			func(h *harness) { h.asks("billing", bash("make purge")) },
		},
		"a sender joins it": {
			func(h *harness) {
				shown := h.asking("", "billing", bash("make"))
				shown.Requests[0].Answerable = false
				h.put(shown)
			},
			func(h *harness) { h.asks("billing", bash("make")) },
		},
	} {
		for _, command := range []string{"approve", "deny", "deny stop", "hand back", "quarantine"} {
			t.Run(name+"/"+command, func(t *testing.T) {
				t.Parallel()
				h := newHarness(t, 120, 30, Options{})
				test.before(h)
				h.tap(":").typeOut(command)
				test.meanwhile(h)
				h.tap("enter", "enter").wait(time.Second).wantText("Commands").wantAnswers(answers{}).wantCalls("quarantine", 0)
			})
		}
	}
}

func TestStrayTypingDecidesNothingThroughThePalette(t *testing.T) {
	t.Parallel()
	for name, input := range map[string]func(*harness){
		"a line":                    func(h *harness) { h.typeOut(":approve\n") },
		"a line and a second enter": func(h *harness) { h.typeOut(":deny\n\n") },
		"more text after a pause":   func(h *harness) { h.typeOut(":approve").wait(time.Second).hit("enter").typeOut("it") },
		"an editor's commands":      func(h *harness) { h.tap(":", "x", "enter", "esc", ":", "d", "enter", "esc", ":", "a", "enter") },
		"enter alone":               func(h *harness) { h.tap(":", "enter", "enter", "enter") },
		"an editor's last command":  func(h *harness) { h.tap(":", "up", "enter") },
		"a word of the help":        func(h *harness) { h.tap(":").typeOut("answer").tap("enter") },
		"a paste":                   func(h *harness) { h.hit(":approve").hit("enter") },
		"a paste into it":           func(h *harness) { h.tap(":", "approve").hit("enter") },
		"an enter kept down": func(h *harness) {
			h.tap(":").typeOut("approve").wait(time.Second).hit("enter")
			for range 50 {
				h.wait(30 * time.Millisecond).hit("enter")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second)
			input(h)
			h.wait(time.Second).wantAnswers(answers{}).wantCalls("quarantine", 0).wantCalls("location", 0)
		})
	}
}

func TestThePaletteDoesNotApproveWhatItHides(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{}).asks("billing", bash(strings.Repeat("echo\n", 8)+"rm -rf ~")).wantText("rm -rf ~")
	h.tap(":").typeOut("approve").wantNoText("$ rm").tap("enter").wait(aMoment).wantText("again to approve").wantAnswers(answers{})
}

func TestAnEnterKeptDownDoesNotAlsoSubmitTheBoxThatItOpened(t *testing.T) {
	t.Parallel()
	for command, title := range map[string]string{"deny r": "Deny with a reason", "start": "Start a session in this folder"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			start := func(context.Context, string) error {
				t.Error("a session was started")
				return nil
			}
			h := newHarness(t, 120, 30, Options{Start: start}).asks("billing", bash("make"))
			h.tap(":").typeOut(command).tap("enter").wait(500 * time.Millisecond) // the keyboard's delay before it repeats
			for range 20 {
				h.hit("enter").wait(30 * time.Millisecond)
			}
			h.wait(time.Second).wantAnswers(answers{}).wantText(title, "esc cancel")
		})
	}
}

func TestGrantsNameAKeyThatConfirmsWhenTheirOwnIsUnbound(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{Keys: map[string][]string{"always": {}}}).asks("billing", grantable)
	h.tap(":").typeOut("always").tap("enter").wait(aMoment).wantText("enter confirm")
}
