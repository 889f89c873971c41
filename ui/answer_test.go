package ui

import (
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

const aMoment = 500 * time.Millisecond

func TestTheMostUrgentRequestComesUpByItself(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{}).works("api")
	h.asks("billing", bash("make build")).wait(time.Second).asks("shop", bash("make test"))
	h.wait(aMoment).hit("a").wait(aMoment).works("billing").wantText("$ make test")
	h.wait(aMoment).hit("a").wait(aMoment)
	h.wantAnswers(answers{"billing": approved, "shop": approved})
}

func TestAnArrivalNeverTakesOverTheNextKey(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make build")).wait(time.Minute)
	older := h.asking("", "archive", bash("make purge"))
	older.Since = epoch.Add(-time.Hour)
	h.put(older).hit("d").wait(aMoment).wantAnswers(answers{"billing": denied})
}

func TestAChosenRowStaysUntilItIsLeftAlone(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).works("api").works("web").tap("j")
	h.asks("billing", bash("make build")).wantNoText("$ make build")
	h.tap("a").wantText("$ make build").wantAnswers(answers{})
	h.tap("G").wantNoText("$ make build").wait(sessions.ChoiceLapse + 2*time.Second).wantText("$ make build")
}

func TestTheTimeOnScreenIsCountedAgain(t *testing.T) {
	t.Parallel()
	for name, event := range map[string]func(*harness){
		"focus":  func(h *harness) { h.send(tea.FocusMsg{}) },
		"resize": func(h *harness) { h.resize(100, 30) },
		"resume": func(h *harness) { h.send(tea.ResumeMsg{}) },
		"help":   func(h *harness) { h.tap("?", "esc") },
		"filter": func(h *harness) { h.tap("/", "enter") },
		"reconnect": func(h *harness) {
			h.lose("").update("", model.Update{Reset: true, Sessions: []model.Session{h.asking("", "billing", bash("make"))}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second)
			event(h)
			h.wait(350 * time.Millisecond).hit("a").wantText("only just come up").wantAnswers(answers{})
			h.tap("a").wantAnswers(answers{"billing": approved})
		})
	}
}

func TestTimeCountsFromTheDrawingAndNotFromTheRow(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	_, slowFetch := h.Update(h.arrival("", model.Update{Sessions: []model.Session{h.asking("", "billing", bash("make"))}}, nil))
	h.tap("a").wait(2 * time.Second).send(slowFetch())
	h.wait(350 * time.Millisecond).hit("a").wantAnswers(answers{})
	h.tap("a").wantAnswers(answers{"billing": approved})
}

func TestTextDecidesNothing(t *testing.T) {
	t.Parallel()
	for name, input := range map[string]func(*harness){
		"bracketed paste": func(h *harness) { h.send(tty.KeyOf(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("a"), Paste: true})) },
		"bare paste":      func(h *harness) { h.hit("aaaa").hit("space").hit("a").hit("enter").hit("q") },
		"bare paste that starts with the key": func(h *harness) {
			h.send(tty.Key{KeyMsg: screentest.Key("a"), Name: "a", Burst: true})
		},
		"typing":                        func(h *harness) { h.typeOut("please add a quick x and deploy\n") },
		"a word that begins with a key": func(h *harness) { h.typeOut("Sure").wait(time.Minute).typeOut("but") },
		"a line that opens a dialog":    func(h *harness) { h.typeOut("Do it\n") },
		"several such lines":            func(h *harness) { h.typeOut("Do this\nand that\n\n") },
		"in the filter":                 func(h *harness) { h.hit("/").typeOut("ma").tap("a", "d") },
		"in the help":                   func(h *harness) { h.tap("?", "a") },
		"a click":                       func(h *harness) { h.send(tea.MouseMsg{X: 5, Y: 2, Button: tea.MouseButtonLeft}) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second)
			input(h)
			h.wait(time.Second).wantAnswers(answers{})
			if calls := h.bridges[""].Count("quarantine") + h.bridges[""].Count("location"); calls > 0 || h.quit {
				t.Errorf("%d calls, and quit is %v", calls, h.quit)
			}
		})
	}
}

func TestWhatCannotBeSeenWholeTakesASecondPress(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		detail        model.Detail
		before, after string
		want          model.Answer
	}{
		"a padded command": {bash("echo hi" + strings.Repeat("\n", 201) + "rm -rf ~"), "more lines hidden", "rm -rf ~", approved},
		"a plan":           {plan, "Move the queue", "Drain the old one", approved},
		"an unknown one":   {unknown, model.UnknownRequest, `"session_id"`, model.Answer{Outcome: model.Approved, Force: true}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 80, 24, Options{}).asks("billing", test.detail).wantText(test.before).wantNoText("{")
			h.tap("a").wantText(test.after, "again to approve").wantAnswers(answers{})
			h.tap("a").wantAnswers(answers{"billing": test.want})
		})
	}
}

func TestAHeldKeyDoesNotMakeTheSecondPress(t *testing.T) {
	t.Parallel()
	for key, detail := range map[string]model.Detail{"a": plan, "A": grantable} {
		h := newHarness(t, 80, 24, Options{}).asks("billing", detail).tap(key).wait(700 * time.Millisecond)
		for range 50 {
			h.hit(key).wait(30 * time.Millisecond)
		}
		h.wantText("the key is held").wait(time.Second).wantAnswers(answers{})
	}
}

func TestEveryKindOfAnswer(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		detail model.Detail
		keys   []string
		want   model.Answer
	}{
		"always leaves the mode out": {grantable, []string{"A", "A"}, model.Answer{Outcome: model.Approved, Grants: []int{0}}},
		"a mode goes alone":          {grantable, []string{"A", "j", "space", "enter"}, model.Answer{Outcome: model.Approved, Grants: []int{1}}},
		"a reason":                   {edit, []string{"D", "add a test", "enter"}, model.Answer{Outcome: model.Denied, Reason: "add a test"}},
		"stop":                       {bash("make"), []string{"S"}, model.Answer{Outcome: model.Denied, Stop: true}},
		"hand back":                  {bash("make"), []string{"b"}, model.Answer{Outcome: model.HandedBack}},
		"options": {
			questions, []string{"a", "j", "enter", "enter", "1", "3", "enter"},
			model.Answer{Outcome: model.Approved, Choices: [][]string{{"Postgres"}, {"Tests", "CI"}}},
		},
		"free text": {
			questions, []string{"a", "3", "just files", "enter", "space", "4", "a demo", "enter"},
			model.Answer{Outcome: model.Approved, Choices: [][]string{{"just files"}, {"Tests", "a demo"}}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			last := len(test.keys) - 1
			h := newHarness(t, 80, 24, Options{}).asks("billing", test.detail).tap(test.keys[:last]...).wantAnswers(answers{})
			h.tap(test.keys[last]).wait(aMoment).wantAnswers(answers{"billing": test.want})
		})
	}
}

func TestAGrantOutOfSightIsNotGiven(t *testing.T) {
	t.Parallel()
	many := bash("make")
	for _, rule := range []string{"one", "two", "three", "four"} {
		many.Content.Grants = append(many.Content.Grants, model.Grant{Allows: rule, Stored: "here"})
	}
	h := newHarness(t, 40, 12, Options{}).asks("billing", many).tap("A", "A").wantNoText("four").wantAnswers(answers{})
	h.tap("j", "j", "j").wantText("four").tap("A").wantAnswers(answers{"billing": {Outcome: model.Approved, Grants: []int{0, 1, 2, 3}}})
}

func TestADialogOutlastsItsRequest(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{}).asks("billing", bash("make")).asks("shop", bash("make test")).tap("D")
	h.works("billing").tap("a", "d", "enter").wantText("This request has ended").wantAnswers(answers{})
	h.tap("esc").wantText("$ make test")
}

func TestAKeyThatCannotWorkSaysWhy(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("auth", edit)
	h.tap("A").wantText("no standing permission").tap("S").wantText("cannot be stopped").tap("u").wantText("Only a quarantined row")

	blocked := h.asking("", "auth", edit)
	blocked.Requests[0].Answerable, blocked.Requests[0].Blocked = false, "Gemini takes no answers"
	h.put(blocked).tap("d").wantText("Not from here: Gemini takes no answers").wantAnswers(answers{})

	orphan := h.asking("", "auth", edit)
	orphan.State, orphan.Requests[0].Answerable, orphan.Requests[0].Orphaned, orphan.Requests[0].Blocked = model.StateOrphan, false, true, "its agent died"
	h.put(orphan).tap("a").wantText("Not from here: its agent died").wantAnswers(answers{})
	h.tap("d").wantAnswers(answers{"auth": denied})
}

func TestSeveralRequestsOfOneSession(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	session, second := h.asking("", "shop", bash("make one")), h.asking("", "second", bash("make two")).Requests[0]
	second.Subagent = "Explore"
	session.Requests = append(session.Requests, second)
	h.put(session).wantText("Needs attention (1)", "1 of 2", "Explore  Bash: make two")
	h.tap("tab").wantText("Bash from Explore", "2 of 2").tap("a").wantAnswers(answers{"second": approved})
}

func TestReboundKeys(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{Keys: map[string][]string{"approve": {"y"}}}).asks("billing", bash("make"))
	h.wantText("y approve").tap("a").wantAnswers(answers{})
	h.tap("y").wait(aMoment).wantAnswers(answers{"billing": approved})
}

func TestARequestIsReadAgainWhenASenderJoinsIt(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	shown := h.asking("", "billing", bash("git push"))
	shown.Requests[0].Answerable = false
	h.put(shown).wait(time.Second).asks("billing", grantable).wantText("--force")
	h.hit("a").wantAnswers(answers{}).wait(time.Second).tap("a", "a").wantAnswers(answers{"billing": approved})
}

func TestAPreviewLeavesTheRequestInView(t *testing.T) {
	t.Parallel()
	for _, size := range [][2]int{{30, 9}, {60, 14}, {80, 24}, {120, 18}, {120, 40}} {
		h := newHarness(t, size[0], size[1], Options{}).asks("billing", bash("make"))
		h.tap("p").wantText("$ make", "Preview").tap("a").wantAnswers(answers{"billing": approved})

		h = newHarness(t, size[0], size[1], Options{}).asks("billing", bash(strings.Repeat("true\n", 20)+"date"))
		h.tap("p").wantText("Preview").wantNoText("date").tap("a").wantNoText("Preview").wantAnswers(answers{})
	}
}

func TestADialogThatCrowdsThePreviewKeepsTheRequestInView(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 24, Options{}).asks("billing", bash("make"))
	h.tap("p", "D").wait(aMoment).typeOut("no\n").wantAnswers(answers{"billing": {Outcome: model.Denied, Reason: "no"}})
}

func TestPagingUnderADialogLeavesItsRequestSelected(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("docs", questions).wait(time.Second).asks("later", questions)
	h.tap("a", "pgdown", "enter", "space", "enter").wantAnswers(answers{"docs": {Outcome: model.Approved, Choices: [][]string{{"SQLite"}, {"Tests"}}}})
}

func TestAReasonIsKeptWhenTheBridgeRefusesTheDenial(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make"))
	bridge := h.bridges[""]
	bridge.Edit(func() { bridge.Refusal = "the disk is full" })
	h.tap("D", "run the tests", "enter").wantText("Not sent: the disk is full", "› run the tests")
	bridge.Edit(func() { bridge.Refusal = "" })
	h.tap("enter").wantAnswers(answers{"billing": {Outcome: model.Denied, Reason: "run the tests"}}).wantNoText("Deny with a reason")
}

func TestAlwaysShowsThePayloadOfAKindThatIsUnknown(t *testing.T) {
	t.Parallel()
	later := grantable
	later.Content.Kind, later.Payload = "teleport", []byte(`{"to":"mars"}`)
	newHarness(t, 120, 30, Options{}).asks("billing", later).tap("A").wantText("always allow", "mars")
}
