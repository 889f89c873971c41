package ui

import (
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

func TestALetterOfAnotherLayoutSaysWhatItIsTakenForAndThenWorks(t *testing.T) {
	t.Parallel()
	for letter := range strings.SplitSeq("фαשشㅁ", "") {
		h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second).asks("shop", bash("make test"))
		h.tap(letter).wantText(letter + " is taken for a. Press it again to approve").wantAnswers(answers{})
		h.tap(letter).works("billing").tap(letter).wantAnswers(answers{"billing": approved, "shop": approved})
	}
}

func TestAKeyThatNeedsNoGuessWorksAtOnce(t *testing.T) {
	t.Parallel()
	for name, key := range map[string]tty.Key{
		"full width":              tty.KeyOf(screentest.Key("ａ")),
		"the terminal says where": {KeyMsg: screentest.Key("ь"), Name: "ь", Place: "a"},
		"the terminal tells Caps": {KeyMsg: screentest.Key("A"), Name: "a"},
		"the person has bound it": tty.KeyOf(screentest.Key("в")),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 120, 30, Options{Keys: map[string][]string{"approve": {"a", "в"}}}).asks("billing", bash("make"))
			h.wait(time.Second).send(key).wait(aMoment).wantAnswers(answers{"billing": approved})
		})
	}
}

func TestAnotherScriptStaysTextInABoxAndInASentence(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make"))
	h.tap("в").wait(time.Second).typeOut("в этом файле\n").wait(time.Minute).wantAnswers(answers{})
	h.tap("В").wait(aMoment).typeOut("фа ａ\n").wantAnswers(answers{"billing": {Outcome: model.Denied, Reason: "фа ａ"}})
}

func TestALetterThatIsNoKeySaysWhy(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make"))
	h.tap("あ").wantText("Switch to a Latin keyboard layout").tap("Z").wantText("Z is no key here. Is Caps Lock on?")
	h.tap("A").wantText("no standing permission with this request. Is Caps Lock on?").wantAnswers(answers{})
}

func TestAReportedRepeatDecidesNothing(t *testing.T) {
	t.Parallel()
	repeat := func(name string) tty.Key { return tty.Key{KeyMsg: screentest.Key(name), Name: name, Repeat: true} }
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second).asks("shop", bash("make test"))
	h.wait(time.Second).send(repeat("a")).wait(time.Second).wantText("the key is held")
	h.tap("D", "no").wait(time.Second).send(repeat("enter")).tap("esc").wantAnswers(answers{})

	h.wait(time.Minute).hit("a").wait(200 * time.Millisecond).send(repeat("a")).wait(aMoment).works("billing")
	h.wait(time.Second).send(repeat("a")).wait(time.Second).wantAnswers(answers{"billing": approved})
}

func TestALateBackgroundChangesTheTheme(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make"))
	light := newHarness(t, 120, 30, Options{Theme: ThemeLight}).asks("billing", bash("make")).View()
	if dark := h.View(); dark == light || h.send(tty.BackgroundMsg{Light: true}).View() != light {
		t.Errorf("the screen did not go from dark to light:\n%q", h.View())
	}
}

func TestWordsThatArriveWithTheKeyOfASearchGoIntoItsBox(t *testing.T) {
	t.Parallel()
	for name, before := range map[string][]string{"the filter": nil, "the conversation": {"c"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 120, 30, Options{})
			h.put(h.session("billing", model.StateDone, "Done")).tap(before...).tap("/rounding").wantText("rounding")
		})
	}
}
