package ui

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/bars"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
)

// withRules has a request to run tests, a few rules and a suggestion.
func withRules(t *testing.T, width, height int, options Options) *harness {
	t.Helper()
	h := newHarness(t, width, height, options)
	bridge, rules := h.bridges[""], screentest.GoTest()
	rules.List = screentest.Listed(
		model.Rule{Action: model.RuleAllow, Preset: model.PresetReadOnly},
		model.Rule{Action: model.RuleAllow, Tool: "Edit", Path: "docs/**", In: "~/src/billing"},
		model.Rule{Action: model.RuleDeny, Command: "npm install", Reason: "use pnpm"},
		model.Rule{Action: model.RuleAllow, Command: "make", Until: epoch.Add(-time.Hour)},
	)
	listed := rules.List.Rules
	listed[0].Hits, listed[0].LastUsed, listed[2].Hits, listed[2].LastUsed = 212, epoch.Add(-time.Minute), 1, epoch.Add(-50*time.Hour)
	listed[3].Note = "it has expired"
	rules.Suggestions = []model.RuleSuggestion{{Rule: screentest.Allow("go test"), Saves: 41}}
	bridge.Edit(func() {
		bridge.Rules = rules
		bridge.History = []model.Record{{
			Time: listed[0].LastUsed, Request: "r1", Title: "billing", Summary: "Bash: git status",
			Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorRule, RuleIDs: []model.RuleID{listed[0].ID}},
		}}
	})
	return h.update("", model.Update{
		Sessions: []model.Session{h.asking("", "billing", bash("go test ./invoice"))}, Rules: model.RuleSummary{Count: 4, AllowedToday: 31, Revision: 1},
	})
}

func (h *harness) wantRuleChanges(machine string, want int) *harness {
	h.tb.Helper()
	var got []model.RuleChange
	h.bridges[machine].Edit(func() { got = h.bridges[machine].Rules.Changes })
	if len(got) != want {
		h.tb.Fatalf("the changes of rules are %v, want %d:\n%s", got, want, h.screen())
	}
	return h
}

// ruleScreens lists the keys that lead from withRules to each thing about rules that can be drawn.
var ruleScreens = []string{"", "R", "R down a a r", "R e", "5", "5 G", "5 G enter", "5 j e", "5 x", "5 n", "5 / z", "3 h"}

func TestGoldenScreensOfRules(t *testing.T) {
	t.Parallel()
	wantFile(t, filepath.Join("testdata", "make-rule-100.txt"), withRules(t, 100, 30, Options{}).tap("R", "down").screen()+"\n")
	wantFile(t, filepath.Join("testdata", "rules-80.txt"), withRules(t, 80, 24, Options{}).tap("5").screen()+"\n")
}

func TestScreensOfRulesFitAndKeepToASCII(t *testing.T) {
	t.Parallel()
	for _, keys := range ruleScreens {
		t.Run(keys, func(t *testing.T) {
			t.Parallel()
			h := withRules(t, 80, 24, Options{Label: "demo"}).tap(strings.Fields(keys)...)
			for pass, heights := range [][2]int{{7, 8}, {12, 37}, {9, 17}} {
				if pass == 2 {
					h.lose("")
				}
				for width := 1; width <= 210; width++ {
					if err := overflow(h.resize(width, heights[0]+width%heights[1])); err != nil {
						t.Fatal(err)
					}
				}
			}
			h.env.Theme = paint.NewTheme(paint.Look{Profile: termenv.Ascii, ASCII: true})
			if frame := h.resize(110, 30).View(); strings.ContainsFunc(frame, func(r rune) bool { return r >= utf8.RuneSelf }) {
				t.Errorf("not ASCII:\n%s", frame)
			}
		})
	}
}

func TestNoAccidentSavesOrRevokesARule(t *testing.T) {
	t.Parallel()
	for name, accident := range map[string]func(*harness){
		"enter before it was read":  func(h *harness) { h.tap("R").wait(100 * time.Millisecond).hit("enter") },
		"enter on a form just seen": func(h *harness) { h.tap("R", "down").wait(100 * time.Millisecond).hit("enter") },
		"a sentence":                func(h *harness) { h.typeOut("Run the tests\n") },
		"a sentence that edits":     func(h *harness) { h.typeOut("Retry it\n\n") },
		"a word of its keys":        func(h *harness) { h.typeOut("Rats\n") },
		"enter kept down":           func(h *harness) { h.tap("5", "G").typeEvery(40*time.Millisecond, strings.Repeat("\n", 60)) },
		"a quick revoke":            func(h *harness) { h.tap("5").wait(time.Second).typeOut("x\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := withRules(t, 100, 30, Options{}).wait(time.Second)
			accident(h)
			h.wait(5*time.Second).wantRuleChanges("", 0).wantAnswers(answers{})
		})
	}
	withRules(t, 100, 30, Options{}).tap("R", "enter").wantRuleChanges("", 1).tap("5", "x", "enter").wantRuleChanges("", 2)
}

func TestASentenceThatRestsBeforeItsEnterChangesNoRule(t *testing.T) {
	t.Parallel()
	for sentence, view := range map[string]string{
		"Run the tests": "1", "Rats": "1", "Really": "3", "xargs is fine": "5", "eat": "5", "next step\n": "5",
	} {
		for _, rest := range []time.Duration{800 * time.Millisecond, 2 * time.Second, 6 * time.Second} {
			h := withRules(t, 100, 30, Options{}).tap(view).wait(time.Second)
			h.typeOut(sentence).wait(rest).hit("enter").wait(5*time.Second).wantRuleChanges("", 0).wantAnswers(answers{})
		}
	}
}

func TestARuleFromAFoldCoversItsWholeLine(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		projects map[model.RequestID]string
		keys     string
		want     string
	}{
		"folders of one project": {nil, "R", "[this project]"},
		"several projects":       {map[model.RequestID]string{"search": "/src/search"}, "R", "[everywhere]"},
		"no project":             {map[model.RequestID]string{"api": "", "billing": "", "search": ""}, "R", "[everywhere]"},
		"one row, once unfolded": {map[model.RequestID]string{"search": "/src/search"}, "f R", "[this project]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 100, 30, Options{}).vets("api", "billing", "search")
			bridge := h.bridges[""]
			bridge.Edit(func() {
				bridge.Rules = screentest.GoTest()
				bridge.Rules.Projects = test.projects
			})
			h.tap(strings.Fields(test.keys)...).wantText(test.want)
			if said := strings.Contains(h.screen(), "3 identical requests, not all in one project"); said != (test.want == "[everywhere]") {
				t.Errorf("the dialog does not say truly why it has this scope:\n%s", h.screen())
			}
		})
	}
}

func TestNoRuleIsMadeFromTheRowAfterAMarkedOne(t *testing.T) {
	t.Parallel()
	withRules(t, 100, 30, Options{}).asks("shop", bash("make")).tap("space", "R").wantText("clear the marks").wantNoText("Make a rule")
}

func TestRulesBelongToTheirMachine(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{Hosts: []Host{{}, {Name: "devbox"}}}).wantNoText("allowed by rules")
	far := h.bridges["devbox"]
	far.Edit(func() {
		far.Rules = screentest.GoTest()
		far.Rules.List = screentest.Listed(screentest.Allow("make lint"))
	})
	h.update("", model.Update{Rules: model.RuleSummary{AllowedToday: 30}})
	h.update("devbox", model.Update{Sessions: []model.Session{h.asking("devbox", "billing", bash("go test ./invoice"))}, Rules: model.RuleSummary{AllowedToday: 1}})
	h.wantText("31 allowed by rules today").resize(80, 24).wantText("31 allowed by rules today")
	h.tap("R").wantText("Make a rule on devbox").tap("enter", "5").wantText("devbox make lint").wantNoText("allowed by rules")
	h.tap("g", "x").wantText("Revoke this rule on devbox").tap("enter").wantRuleChanges("devbox", 2).wantRuleChanges("", 0)
	h.lose("devbox").tap("x").wantText("on devbox is not connected")
}

func TestABrokenRulesFileShowsOnEveryView(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{}).update("", model.Update{Problems: []model.Problem{{Kind: model.ProblemRules, Text: "rules.toml:7: no action"}}})
	for _, view := range []string{"2", "3", "5", "1"} {
		h.tap(view).wantText("rules.toml:7: no action")
	}
}

func TestHistorySaysThatItHidesWhatRulesDecided(t *testing.T) {
	t.Parallel()
	withRules(t, 80, 24, Options{}).tap("3").wantNoText("are hidden").tap("h").wantText("rule decisions are hidden").tap("1").wantNoText("are hidden")
}

func TestTheKeysForRulesGiveWayToThePersons(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"R", "5", "space", "e", "h"} {
		h := withRules(t, 120, 30, Options{Keys: map[string][]string{"approve": {key}}})
		for _, binding := range h.env.Keys.Bindings() {
			if binding.Name != "approve" && h.env.Keys.Key(binding) == key {
				t.Errorf("%s has kept %q", binding.Name, key)
			}
		}
		h.tap(key).wantAnswers(answers{"billing": approved})
	}
}

func TestTheTextOfRulesPutsNoControlOnTheTerminal(t *testing.T) {
	t.Parallel()
	ours := regexp.MustCompile("\x1b\\[[0-9;]*m|\n")
	isControl := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }
	h := newHarness(t, 120, 40, Options{})
	bridge := h.bridges[""]
	rapid.Check(t, func(t *rapid.T) {
		x := hostile().Draw(t, "text")
		rule := model.Rule{Action: model.RuleAction(x), Tool: x, Path: x, In: x, Agent: model.Agent(x), Session: model.SessionID(x), Reason: x}
		examples := []model.Example{{Summary: x, Against: true}}
		bridge.Edit(func() {
			bridge.Rules = screentest.Rules{
				List:        model.RuleList{File: x, Rules: []model.ListedRule{{ID: "id", Rule: rule, Hits: 1, Note: x}, {ID: model.RuleID(x)}}},
				Suggestions: []model.RuleSuggestion{{Rule: screentest.Allow(x), Saves: 1, With: []string{x}, Examples: examples}},
				Offer:       model.RuleOffer{Forms: [][]model.Rule{{rule, screentest.Allow(x)}}, Project: x, Barred: x},
				Previews:    map[string]model.RulePreview{rule.Matches(): {Waiting: examples, Past: 1, Examples: examples, Notes: []string{x}}},
			}
			bridge.Refusal = x
			bridge.History = []model.Record{{Request: "r", Title: x, Summary: x, Ending: model.Ending{Rule: x, RuleIDs: []model.RuleID{"id"}, EditedCommand: x}}}
		})
		asking := h.asking("", "r", bash(x))
		asking.Title = x
		h.env.Stack.Show(0)
		h.update("", model.Update{Reset: true, Sessions: []model.Session{asking}}).resize(rapid.IntRange(bars.MinWidth, 160).Draw(t, "width"), 50)
		for _, key := range []string{"R", "e", "x" + x, "esc", "enter", "esc", "3", "5", "g", "e", "esc", "x", "enter", "j", "G", "enter", "esc"} {
			h.time = h.time.Add(6 * time.Second)
			rest := ours.ReplaceAllString(h.hit(key).View(), "")
			if !utf8.ValidString(rest) || strings.ContainsFunc(rest, isControl) || strings.Contains(h.View(), "\x1b[31m") {
				t.Fatalf("after %q, foreign text reached the terminal: %q", key, h.View())
			}
			if err := overflow(h); err != nil {
				t.Fatal(err)
			}
		}
	})
}
