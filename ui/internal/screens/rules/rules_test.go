package rules_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/makerule"
	"github.com/agenttui/agenttui/ui/internal/screens/rules"
	"github.com/agenttui/agenttui/ui/internal/store"
)

var (
	goTest = model.Rule{Action: model.RuleAllow, Command: "go test", In: "~/src/billing"}
	npm    = model.Rule{Action: model.RuleDeny, Command: "npm install", Reason: "use pnpm"}
)

// having returns the view of a bridge that has these rules.
func having(tb testing.TB, list ...model.Rule) *screentest.Rig {
	tb.Helper()
	r := screentest.New(tb, rules.New)
	return change(r, 1, func(rules *screentest.Rules) { rules.List = screentest.Listed(list...) })
}

// change edits the bridge's rules, and reports that as a revision.
func change(r *screentest.Rig, revision int, edit func(*screentest.Rules)) *screentest.Rig {
	summary := model.RuleSummary{Revision: revision}
	r.Bridge.Edit(func() {
		edit(&r.Bridge.Rules)
		summary.Count = len(r.Bridge.Rules.List.Rules)
	})
	return r.Update(model.Update{Rules: summary})
}

func TestTwoKeysAddThePresetToNoRules(t *testing.T) {
	t.Parallel()
	r := having(t).WantText("No rules yet", "Suggested (1)", "preset read-only", "ls, grep, git status").WantOff("x", "only a suggestion")
	preset := model.Rule{Action: model.RuleAllow, Preset: model.PresetReadOnly}
	r.Press("enter").WantOff("e", "no words").Press("enter").WantChanges(model.RuleChange{Add: []model.Rule{preset}})
	change(r, 2, func(rules *screentest.Rules) { rules.List = screentest.Listed(preset) }).WantText("Rules (1)").WantNoText("Suggested")
}

func TestARuleShowsItsUseAndItsPlace(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, rules.New)
	hit := func(id model.RequestID, summary string, ago time.Duration) model.Record {
		ending := model.Ending{Outcome: model.Approved, Actor: model.ActorRule, RuleIDs: []model.RuleID{goTest.ID()}}
		return model.Record{Request: id, Time: r.Now.Add(-ago), Title: "billing", Summary: summary, Ending: ending}
	}
	change(r, 1, func(rules *screentest.Rules) {
		rules.List, r.Bridge.History = screentest.Listed(goTest, npm), []model.Record{hit("r1", "go test ./old", time.Hour)}
		rules.List.Rules[0].Hits, rules.List.Rules[0].LastUsed, rules.List.Rules[1].Note = 31, r.Now.Add(-3*time.Minute), "it has expired"
	})
	r.WantText("allow go test", "in ~/src/billing", "31 hits   3m ago", "deny  ⚠ npm install", "everywhere", "it has expired", "no hits", "rules.toml:1")
	fresh := hit("r2", "go test ./new", 0)
	r.Update(model.Update{Records: []model.Record{fresh, fresh}}).WantText("Decided 31 requests", "go test ./new", "go test ./old")
	if got := len(r.Env.Store.Rules.Hits("", goTest.ID())); got != 2 {
		t.Errorf("%d hits, want an amended record to count once", got)
	}
	r.Press("j").WantText("Reason: use pnpm", "rules.toml:5")
}

func TestAnEditReplacesItsRule(t *testing.T) {
	t.Parallel()
	r := having(t, goTest, npm).Press("j", "e").WantText("Edit a rule", "[deny]", "use pnpm").WantOff("enter", "Nothing has been changed")
	reworded := npm
	reworded.Reason = "use pnpm add"
	r.Press("r", " add", "enter", "enter").WantChanges(model.RuleChange{Remove: []model.RuleID{npm.ID()}, Add: []model.Rule{reworded}})
}

func TestANewRuleBeginsWithItsWords(t *testing.T) {
	t.Parallel()
	r := having(t).Press("n", "esc").WantNoText("Add a rule").Press("n", "make lint", "enter").Wait(makerule.TypingRest)
	r.Press("enter").WantChanges(model.RuleChange{Add: []model.Rule{screentest.Allow("make lint")}})
}

func TestARevokeIsConfirmedAndStaysOnItsRule(t *testing.T) {
	t.Parallel()
	r := having(t, goTest, npm).Press("x", "esc").WantChanges().Press("j", "x").WantText("Revoke this rule", "deny npm install", "will then be approved")
	change(r, 2, func(rules *screentest.Rules) { rules.List = screentest.Listed(npm, screentest.Allow("ls"), goTest) })
	r.Press("enter").WantChanges(model.RuleChange{Remove: []model.RuleID{npm.ID()}}).WantNotice("Revoked: deny npm install").WantText("▌deny")
}

func TestASuggestionIsAddedThroughTheDialog(t *testing.T) {
	t.Parallel()
	r := change(having(t), 2, func(rules *screentest.Rules) {
		rules.List = screentest.Listed(npm)
		rules.Suggestions = []model.RuleSuggestion{{Rule: goTest, Saves: 41, Examples: []model.Example{{Summary: "Bash: go test ./...", Count: 40}}}}
	})
	r.Press("G").WantText("Suggested (2)", "saves 41", "Would have saved 41 questions", "×40 Bash: go test ./...")
	r.Press("enter").WantText("[in ~/src/billing]").Press("enter").WantChanges(model.RuleChange{Add: []model.Rule{goTest}})
}

func TestASuggestionNamesThoseThatItNeeds(t *testing.T) {
	t.Parallel()
	r := change(having(t), 2, func(rules *screentest.Rules) {
		rules.List = screentest.Listed(npm)
		rules.Suggestions = []model.RuleSuggestion{
			{Rule: screentest.Allow("git add"), Saves: 6, With: []string{"git commit"}}, {Rule: screentest.Allow("git commit"), Saves: 6},
		}
	})
	r.Press("G").WantText("git add", "saves 6 with git commit").WantNoText("together")
	r.Press("k").WantText("Would have saved 6 questions, but only together with git commit")
}

func TestWhatIsWrongIsSaid(t *testing.T) {
	t.Parallel()
	change(having(t, goTest), 2, func(rules *screentest.Rules) {
		rules.List = model.RuleList{Mistake: `rules.toml:7: no such action "alow"`}
	}).
		WantText("No rule decides anything", `rules.toml:7: no such action "alow"`).WantNoText("No rules yet").WantNoText("Suggested")
	having(t).Info(bridgeclient.Info{}).WantText("too old for rules").WantOff("n", "too old")
	readOnly := bridgeclient.Info{Features: bridgeclient.NewFeatures(bridgeclient.FeatureRules), ReadOnly: "it runs below claude"}
	having(t, goTest).Info(readOnly).WantText("go test").WantOff("x", "read-only").WantOff("e", "read-only")

	r := having(t, goTest)
	change(r, 2, func(*screentest.Rules) { r.Bridge.Broken = "rules" }).Wait(store.RulesRest).WantText("Cannot read the rules", "go test")
	r.Bridge.Edit(func() { r.Bridge.Broken = "" })
	r.Env.Stack.Current().Leave()
	r.Wait(0).WantNoText("Cannot read")
}

func TestTheFilterNarrowsTheRules(t *testing.T) {
	t.Parallel()
	r := having(t, goTest, npm).Press("/", "pnpm", "enter").WantText("Rules (1)", "npm install", "1 filtered out").WantNoText("go test")
	r.Press("esc").WantText("go test", "▌deny")
}

func TestAFloodOfHitsReadsTheListOnceASecond(t *testing.T) {
	t.Parallel()
	r := having(t, goTest)
	lists, suggestions := r.Bridge.Count("rules"), r.Bridge.Count("rules/suggestions")
	for hits := 1; hits <= 300; hits++ {
		r.Now = r.Now.Add(10 * time.Millisecond)
		change(r, 1+hits, func(rules *screentest.Rules) { rules.List.Rules[0].Hits = hits })
	}
	r.WantText("300 hits").Wait(time.Hour)
	if lists, suggestions = r.Bridge.Count("rules")-lists, r.Bridge.Count("rules/suggestions")-suggestions; lists != 3 || suggestions != 0 {
		t.Errorf("in three seconds of hits and an hour of none: %d lists and %d suggestions", lists, suggestions)
	}
}

func BenchmarkAHitAmongAThousandRules(b *testing.B) {
	list := make([]model.Rule, 1000)
	for i := range list {
		list[i] = screentest.Allow(fmt.Sprint("make target", i))
	}
	r, revision := having(b, list...).Press("G"), 1
	for b.Loop() {
		r.Now, revision = r.Now.Add(10*time.Millisecond), revision+1
		r.Update(model.Update{Rules: model.RuleSummary{Count: len(list), Revision: revision}})
	}
}
