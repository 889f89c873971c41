package ui

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

// edit changes the options of a running dashboard.
func (h *harness) edit(change func(*Options)) *harness {
	options := h.options
	change(&options)
	return h.send(changeMsg{options: options})
}

func TestSettingsApplyWhileItRuns(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{Theme: ThemeDark}).asks("billing", bash("make")).wait(time.Second)
	dark, plain := h.View(), h.screen()
	if h.edit(func(o *Options) { o.Theme = ThemeLight }); h.screen() != plain || strings.Contains(h.View(), "38;5;215") || !strings.Contains(dark, "38;5;215") {
		t.Errorf("the dark theme's amber is not what changed:\n%q", h.View())
	}
	h.edit(func(o *Options) { o.ASCII, o.Bell, o.Keys = true, true, map[string][]string{"approve": {"y"}} })
	h.wantText("y approve", "+- billing").wantNoText("▌").tap("y").wantAnswers(answers{"billing": approved})
	if h.update("", model.Update{Alert: &model.Alert{}}); h.written.String() != "\a" {
		t.Errorf("an alert wrote %q, want the bell", h.written.String())
	}
}

func TestABrokenEditKeepsTheSettingsAndIsToldOnce(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{Keys: map[string][]string{"approve": {"y"}}}).asks("billing", bash("make"))
	good := h.options
	h.edit(func(o *Options) { o.ASCII, o.Keys = true, map[string][]string{"approve": {"q"}} })
	h.wantText("The last good settings stay in use", `"q" is also the key of quit`, "y approve", "▌")

	h.send(changeMsg{err: errors.New("config.toml:3: theme")})
	h.update("", model.Update{Problems: []model.Problem{{Kind: model.ProblemConfig, Text: "config.toml:3: theme"}}}).wait(time.Hour)
	if count := strings.Count(h.screen(), "config.toml:3"); count != 1 {
		t.Errorf("the mistake shows %d times:\n%s", count, h.screen())
	}
	h.send(changeMsg{options: good}).update("", model.Update{}).wantNoText("config.toml")
}

func TestAWaitingKeyIsDroppedWhenTheKeysChange(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second).hit("b")
	h.edit(func(o *Options) { o.Keys = map[string][]string{"approve": {"b"}, "hand_back": {}} }).wait(time.Second).wantAnswers(answers{})
}

func TestMachinesComeAndGo(t *testing.T) {
	t.Parallel()
	h := twoMachines(t).works("near")
	far := model.Update{Sessions: []model.Session{h.asking("lab", "far", bash("make there"))}}
	h.update("lab", far).tap("D").wantText("lab:far")

	both := h.options.Hosts
	h.edit(func(o *Options) { o.Hosts = both[:1] }).update("lab", far).wantNoText("lab:far").wantText("near", "● connected")
	h.tap("enter").wantText("This request has ended").wantAnswersOn("lab", answers{}).tap("esc")
	h.edit(func(o *Options) { o.Hosts = both }).wantText("near", "connecting").update("lab", far).wantText("lab:far", "● connected")
}

func TestProblemsShowOnEveryViewWhileTheyLast(t *testing.T) {
	t.Parallel()
	h := twoMachines(t)
	h.update("lab", model.Update{Problems: []model.Problem{{Kind: "solar_flare", Text: "The sun is up"}}})
	h.update("", model.Update{Problems: []model.Problem{{Kind: model.ProblemJournalFailing, Text: "The disk is full"}}})
	for _, key := range []string{"2", "3", "?", "esc", ":", "esc", "1"} {
		h.tap(key).wantText("lab: The sun is up", "This machine: The disk is full")
	}
	h.update("", model.Update{}).wantNoText("disk").wantText("The sun is up")
}

func TestALongProblemCanBeReadWholeAndDismissed(t *testing.T) {
	t.Parallel()
	problems := model.Update{Problems: []model.Problem{
		{Kind: model.ProblemJournalReplaced, Text: strings.Repeat("The journal was damaged. ", 12) + "It is in /var/journal.db.damaged"},
		{Kind: model.ProblemJournalFailing, Text: "The disk is full"},
	}}
	h := newHarness(t, 80, 24, Options{}).update("", problems).wantText("[! more]").wantNoText("journal.db.damaged")
	h.tap("!").wantText("/var/journal.db.damaged", "enter dismiss").wantNoText("[! more]").tap("enter", "esc")
	h.update("", problems).wantNoText("damaged").wantText("The disk is full")
}

func TestAKeyThatHasJustChangedItsMeaningDecidesNothing(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second)
	h.edit(func(o *Options) { o.Keys = map[string][]string{"approve": {"d"}, "deny": {"a"}} })
	h.hit("d").wait(time.Second).wantAnswers(answers{}).tap("d").wantAnswers(answers{"billing": approved})
}

func TestTheScreenNeverSendsThePersonToAKeyThatMeansSomethingElse(t *testing.T) {
	t.Parallel()
	problem := model.Update{Problems: []model.Problem{{Kind: model.ProblemJournalReplaced, Text: "The journal was replaced"}}}
	for want, keys := range map[string]map[string][]string{
		"[:problems more]":             {"deny": {"!"}},
		"[ctrl+p problems more]":       {"deny": {"!"}, "approve": {":"}, "commands": {"ctrl+p"}},
		"[(no key for problems) more]": {"deny": {"!"}, "approve": {":"}},
	} {
		newHarness(t, 120, 30, Options{Keys: keys}).update("", problem).wantText(want)
	}
}

func TestProblemsWithNoWordsStillFitTheBanner(t *testing.T) {
	t.Parallel()
	newHarness(t, 80, 9, Options{}).update("", model.Update{Problems: make([]model.Problem, 3)}).wantText("[! 2 more]")
}
