package ui

import (
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

func (h *harness) wantNothingDone() {
	h.tb.Helper()
	h.wait(2 * time.Second).wantAnswers(answers{})
	for _, path := range []string{"quarantine", "seen", "restore", "purge"} {
		h.wantCalls(path, 0)
	}
}

func TestASentenceDecidesNothingWhateverItStartsWith(t *testing.T) {
	t.Parallel()
	words := rapid.SampledFrom(strings.Fields("a add A Add d dd do x xargs Stop but make undo X please ja ox 10x b\n"))
	for name, row := range map[string]func(*harness){
		"a command":   func(h *harness) { h.asks("billing", grantable) },
		"a question":  func(h *harness) { h.asks("billing", questions) },
		"a done turn": func(h *harness) { h.put(h.session("billing", model.StateDone, "Done")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 80, 24, Options{})
			row(h)
			rapid.Check(t, func(r *rapid.T) {
				h.tap("esc", "esc", "1")
				for _, word := range rapid.SliceOfN(words, 1, 3).Draw(r, "words") {
					gap := rapid.IntRange(20, 340).Draw(r, "between letters")
					h.wait(time.Duration(rapid.IntRange(0, 3000).Draw(r, "before the word")) * time.Millisecond)
					h.typeEvery(time.Duration(gap)*time.Millisecond, word+" ")
				}
				h.typeOut("a\n").wantNothingDone()
			})
		})
	}
}

func TestASlowTypistDecidesNothingLaterInTheSentence(t *testing.T) {
	t.Parallel()
	for _, gap := range []time.Duration{400 * time.Millisecond, 700 * time.Millisecond, 950 * time.Millisecond} {
		h := newHarness(t, 80, 24, Options{}).asks("billing", bash("make")).wait(time.Second)
		h.typeEvery(gap, "we had a bad idea.").wantNothingDone()
	}
}

func TestAPressThatWaitsStaysWithItsRequest(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		meanwhile func(*harness)
		want      answers
		says      string
	}{
		"nothing":            {func(*harness) {}, answers{"billing": approved}, "approve…"},
		"the focus leaves":   {func(h *harness) { h.send(tea.BlurMsg{}) }, answers{"billing": approved}, ""},
		"a resize":           {func(h *harness) { h.resize(100, 30) }, answers{"billing": approved}, ""},
		"an arrow":           {func(h *harness) { h.hit("down") }, answers{"billing": approved}, "$ make test"},
		"another arrives":    {func(h *harness) { h.asks("docs", bash("make docs")) }, answers{"billing": approved}, ""},
		"a letter":           {func(h *harness) { h.hit("j") }, answers{}, "looked like typing"},
		"its request ends":   {func(h *harness) { h.works("billing") }, answers{}, "the screen changed"},
		"it reads otherwise": {func(h *harness) { h.asks("billing", bash("make purge")) }, answers{}, "the screen changed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second).asks("shop", bash("make test"))
			test.meanwhile(h.wait(time.Second).hit("a").wait(100 * time.Millisecond))
			h.wantText(test.says).wait(2 * time.Second).wantAnswers(test.want)
		})
	}
}

func TestAMoveAndAKeyIsNoWord(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second).asks("shop", bash("make test")).works("api")
	h.tap("j").wait(aMoment).hit("a").wait(aMoment).wantAnswers(answers{"shop": approved})
	h.tap("j").typeOut("x").wait(aMoment).wantCalls("api/quarantine", 1)
}

func TestACommandForTmuxOrScreenDecidesNothing(t *testing.T) {
	t.Parallel()
	for _, prefix := range []tea.KeyType{tea.KeyCtrlB, tea.KeyCtrlA, tea.KeyCtrlAt, tea.KeyCtrlX} {
		for _, command := range []string{"a", "d", "x"} {
			t.Run(prefix.String()+" "+command, func(t *testing.T) {
				t.Parallel()
				h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second)
				h.send(tty.KeyOf(tea.KeyMsg{Type: prefix})).wait(500 * time.Millisecond).hit(command).wantText("Ignored").wantNothingDone()
				h.hit("a").wait(2 * time.Second).wantAnswers(answers{"billing": approved})
			})
		}
	}
}
