package makerule_test

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/history"
	"github.com/agenttui/agenttui/ui/internal/screens/makerule"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// asking returns the Sessions view on a request to run tests. edit, if given, changes what the bridge says of it.
func asking(t *testing.T, edit func(*screentest.Rules)) *screentest.Rig {
	t.Helper()
	r := screentest.New(t, sessions.New)
	r.Bridge.Edit(func() {
		if r.Bridge.Rules = screentest.GoTest(); edit != nil {
			edit(&r.Bridge.Rules)
		}
	})
	return r.Asks("billing", screentest.Bash("go test ./invoice"))
}

func adds(rules ...model.Rule) model.RuleChange { return model.RuleChange{Add: rules} }

func inBilling(rule model.Rule) model.Rule {
	rule.In = "/src/billing"
	return rule
}

func TestTwoKeysSaveTheUsualFormForThisProject(t *testing.T) {
	t.Parallel()
	r := asking(t, func(rules *screentest.Rules) {
		rules.Decided = []model.Record{{Ending: model.Ending{Outcome: model.Approved}}, {Ending: model.Ending{Outcome: model.Approved}}}
	})
	r.Press("R").WantText(
		"$ go test ./invoice", "go test ./invoice", "1 now    3 past", "› go test", "9 now   41 past", "go", "⚠ 2 once denied", "[allow]", "[this project]", "[always]",
		"allow go test in /src/billing", "Approves 9 waiting requests now", "×8 Bash: go test ./...", "Would have approved 41 of 312 past requests",
	).WantChanges()
	r.Press("enter").WantChanges(adds(inBilling(screentest.Allow("go test")))).WantNoText("Make a rule")
	r.WantNotice("Saved: allow go test in /src/billing. Approved 2 waiting requests")
}

func TestItSaysWhatWaitsInOtherProjects(t *testing.T) {
	t.Parallel()
	asking(t, nil).Press("R").WantNoText("other projects")
	r := asking(t, func(rules *screentest.Rules) {
		rules.Previews["allow go test"] = model.RulePreview{Waiting: []model.Example{{Summary: "Bash: go test ./...", Count: 12}}}
	})
	r.Press("R").WantText("Approves 9 waiting", "leaves 3 more in other projects").Press("s").WantText("Approves 12 waiting").WantNoText("other projects")
}

func TestAWideFormCallsOutWhatWasDenied(t *testing.T) {
	t.Parallel()
	asking(t, nil).Press("R", "down").WantText("allow go in", "⚠ it allows all of go", "⚠ Of those, 2 had been denied", "go clean -modcache", "once denied")
}

func TestEachSettingReachesTheSavedRule(t *testing.T) {
	t.Parallel()
	const project = "/src/billing"
	for name, test := range map[string]struct {
		keys []string
		want model.Rule
	}{
		"narrower":   {[]string{"up", "up"}, model.Rule{Action: "allow", Command: "go test ./invoice", In: project}},
		"everywhere": {[]string{"s"}, model.Rule{Action: "allow", Command: "go test"}},
		"agent":      {[]string{"s", "s"}, model.Rule{Action: "allow", Command: "go test", Agent: "claude"}},
		"session":    {[]string{"s", "s", "s"}, model.Rule{Action: "allow", Command: "go test", Agent: "claude", Session: "billing"}},
		"an hour":    {[]string{"t"}, model.Rule{Action: "allow", Command: "go test", In: project, Until: time.Date(2026, 1, 2, 16, 4, 0, 0, time.UTC)}},
		"today":      {[]string{"t", "t"}, model.Rule{Action: "allow", Command: "go test", In: project, Until: time.Date(2026, 1, 3, 0, 0, 0, 0, time.UTC)}},
		"deny":       {[]string{"a", "a", "r", "use make", "enter"}, model.Rule{Action: "deny", Command: "go test", In: project, Reason: "use make"}},
		"no reason":  {[]string{"a", "r", "slow", "enter", "a", "a"}, model.Rule{Action: "allow", Command: "go test", In: project}},
		"words":      {[]string{"e", " -run *", "enter"}, model.Rule{Action: "allow", Command: "go test -run *", In: project}},
		"undone":     {[]string{"e", " -run *", "esc"}, model.Rule{Action: "allow", Command: "go test", In: project}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			asking(t, nil).Press("R").Press(test.keys...).Wait(makerule.TypingRest).Press("enter").WantChanges(adds(test.want))
		})
	}
}

func TestOnlyWhatWasPreviewedCanBeSaved(t *testing.T) {
	t.Parallel()
	r := asking(t, func(rules *screentest.Rules) { rules.Invalid = "go test; ls" }).Press("R", "e", ";", " ls", "enter")
	r.WantText("Working out what it would do").WantNoText("Approves").WantOff("enter", "Wait to see")
	r.Wait(makerule.TypingRest).WantText("› go test; ls", "more than one command").WantOff("enter", "more than one command")
	r.Press("e", "ctrl+u", "enter").WantOff("enter", "needs words")
	r.Press("e", "go vet", "enter", "t").Wait(2*time.Hour).WantOff("enter", "time has run out").WantChanges()
}

func TestAPreviewThatDoesNotFitMustBeScrolledThrough(t *testing.T) {
	t.Parallel()
	r := asking(t, nil)
	r.Room = screen.Area{Width: 40, Height: 8}
	r.Press("R", "down").WantOff("enter", "read it first").Press("J", "J").WantText("2 had been denied")
	r.Press("up").WantOff("enter", "read it first").Press("J", "J", "enter").WantChanges(adds(inBilling(screentest.Allow("go test"))))
}

func TestThePreviewFollowsNewRequestsButRests(t *testing.T) {
	t.Parallel()
	r := asking(t, nil).Press("R").Wait(time.Minute)
	r.Bridge.Edit(func() { r.Bridge.Rules.Previews["go test"] = model.RulePreview{Waiting: []model.Example{{Count: 10}}} })
	r.Put().WantText("Approves 9 waiting")
	for range 20 {
		r.Asks("shop", screentest.Bash("go test ./cart")).WantText("Approves 10 waiting")
	}
	if calls := r.Bridge.Count("rules/preview"); calls != 8 {
		t.Errorf("%d previews, want two for each of three forms and for everywhere", calls)
	}
}

func TestAFailureKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	r := asking(t, nil).Press("R", "e", " -short", "enter").Wait(makerule.TypingRest)
	r.Bridge.Edit(func() { r.Bridge.Refusal = "rules.toml:7: no action" })
	r.Press("enter").WantText("Not saved", "rules.toml:7: no action", "› go test -short")
	r.Bridge.Edit(func() { r.Bridge.Refusal, r.Bridge.Broken = "", "rules" })
	r.Press("enter").WantText("may or may not have been saved", "› go test -short")
	r.Bridge.Edit(func() { r.Bridge.Broken = "" })
	r.Press("enter").WantChanges(adds(inBilling(screentest.Allow("go test -short"))))
}

func TestABarredRequestOffersOnlyAskAndDeny(t *testing.T) {
	t.Parallel()
	r := asking(t, func(rules *screentest.Rules) { rules.Offer.Barred = "it has a warning" }).Press("R")
	r.WantText("No rule can allow this: it has a warning", "[no rule]", "ask", "deny").WantOff("enter", "Press a for a rule")
	r.Press("a", "a").WantText("[deny]").Press("a").WantText("[no rule]").Press("a", "enter").WantChanges(adds(model.Rule{Action: model.RuleAsk, Command: "go test", In: "/src/billing"}))

	asking(t, func(rules *screentest.Rules) { rules.Offer = model.RuleOffer{Barred: "it is a plan"} }).
		Press("R").WantText("it is a plan", "nothing that a rule could match").WantOff("enter", "no rule to save")
}

func TestEachRuleOfAFormIsEditedOnItsOwnLine(t *testing.T) {
	t.Parallel()
	docs := model.Rule{Action: model.RuleAllow, Tool: "Edit", Path: "docs/**", Agent: "codex"}
	notes := model.Rule{Action: model.RuleAllow, Tool: "Edit", Path: "notes/**", Agent: "codex"}
	r := asking(t, func(rules *screentest.Rules) { rules.Offer.Forms = [][]model.Rule{{docs, notes}} })
	r.Press("R").WantText("Edit docs/**  +  Edit notes/**").Press("e", "/*.md", "down", "ctrl+u", "enter").Wait(makerule.TypingRest).Press("enter")
	docs.Path = "docs/**/*.md"
	r.WantChanges(adds(inBilling(docs))) // an emptied path must not become a rule for the whole tool
}

func TestADenialLeavesOutThePresetThatWentWithAnAllowance(t *testing.T) {
	t.Parallel()
	r := asking(t, func(rules *screentest.Rules) {
		rules.Offer.Forms = [][]model.Rule{{screentest.Allow("go test"), {Action: model.RuleAllow, Preset: model.PresetReadOnly}}}
	})
	r.Press("R").WantText("allow preset read-only").Press("a", "a", "enter").WantChanges(adds(model.Rule{Action: model.RuleDeny, Command: "go test", In: "/src/billing"}))
}

func TestWithNoProjectItOpensOnTheSession(t *testing.T) {
	t.Parallel()
	asking(t, func(rules *screentest.Rules) { rules.Offer.Project = "" }).Press("R").WantText("[this session]").WantNoText("this project")
}

func TestItIsOffWithAReason(t *testing.T) {
	t.Parallel()
	screentest.New(t, sessions.New).WantOff("R", "No request is selected")
	asking(t, nil).Info(bridgeclient.Info{}).WantOff("R", "too old for rules")
	able := bridgeclient.NewFeatures(bridgeclient.FeatureRules)
	asking(t, nil).Info(bridgeclient.Info{Features: able, ReadOnly: "it runs below claude"}).WantOff("R", "read-only: it runs below claude")
	asking(t, nil).Info(bridgeclient.Info{Features: able}).Press("R").WantText("Make a rule")
}

func TestARuleIsMadeFromARecord(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, history.New)
	r.Bridge.Edit(func() {
		r.Bridge.Rules, r.Bridge.History = screentest.GoTest(), []model.Record{{Time: r.Now, Request: "r7", Title: "billing", Summary: "Bash: go test ./invoice"}}
	})
	r.Update(model.Update{Reset: true}).Press("R", "enter").WantChanges(adds(inBilling(screentest.Allow("go test"))))
	if r.Bridge.Count("requests/r7/rules") != 1 {
		t.Error("the forms were not those of the record's request")
	}
}
