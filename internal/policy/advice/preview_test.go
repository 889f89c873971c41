package advice_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/model"
)

func TestPreview(t *testing.T) {
	t.Parallel()
	open := lines("go test ./a", "go build", "go test ./a", "go test && rm x")
	ended := []advice.Past{
		recorded(billing, bash("go test ./a"), model.Approved), recorded(billing, bash("go test ./a"), model.AnsweredElsewhere),
		recorded(billing, bash("go test ./slow"), model.Denied), recorded(billing, bash("make"), model.Approved),
	}
	ended[0].Asker.Now = now.Add(-48 * time.Hour)
	waiting := []model.Example{{Summary: "Bash: go test ./a", Count: 2}}
	past := []model.Example{{Summary: "Bash: go test ./slow", Count: 1, Against: true}, {Summary: "Bash: go test ./a", Count: 2}}
	allowsTests := model.RulePreview{Waiting: waiting, Past: 3, Asked: 4, Against: 1, Examples: past}
	adding := func(rule model.Rule) model.RuleChange { return model.RuleChange{Add: []model.Rule{rule}} }
	askFirst := model.Rule{Action: model.RuleAsk, Command: "go"}
	for name, tc := range map[string]struct {
		present []model.Rule
		edit    model.RuleChange
		want    model.RulePreview
	}{
		"a new rule":    {[]model.Rule{allow("make")}, adding(allow("go test")), allowsTests},
		"the next hour": {nil, adding(model.Rule{Action: model.RuleAllow, Command: "go test", Until: now.Add(time.Hour)}), allowsTests},
		"a removal":     {[]model.Rule{askFirst, allow("go test")}, model.RuleChange{Remove: []model.RuleID{askFirst.ID()[:4]}}, allowsTests},
		"the last hour": {
			nil, adding(model.Rule{Action: model.RuleAllow, Command: "go test", Until: now.Add(-time.Hour)}),
			model.RulePreview{Asked: 4, Notes: []string{"never matches: its time is over"}},
		},
		"another session": {nil, adding(model.Rule{Action: model.RuleAllow, Command: "go test", Session: "second"}), model.RulePreview{Asked: 4}},
		"a denial": {
			[]model.Rule{allow("make")}, adding(model.Rule{Action: model.RuleDeny, Command: "make"}),
			model.RulePreview{Past: 1, Asked: 4, Against: 1, Examples: []model.Example{{Summary: "Bash: make", Count: 1, Against: true}}},
		},
	} {
		change, err := advice.NewChange(tc.present, disk, tc.edit)
		if err != nil {
			t.Fatal(err)
		}
		if got := change.Preview(open, ended, now); !reflect.DeepEqual(got, tc.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
	}
}

func TestABadChangeNamesItsCause(t *testing.T) {
	t.Parallel()
	var present []model.Rule
	for _, task := range "abcdefghijklmnopq" { // one more than there are digits for an id to begin with
		present = append(present, allow("make "+string(task)))
	}
	var ambiguous error
	for _, rule := range present {
		if _, err := advice.NewChange(present, disk, model.RuleChange{Remove: []model.RuleID{rule.ID()[:1]}}); err != nil {
			ambiguous = err
		}
	}
	_, invalid := advice.NewChange(present, disk, model.RuleChange{Add: []model.Rule{allow("a | b")}})
	_, missing := advice.NewChange(present, disk, model.RuleChange{Remove: []model.RuleID{"zz"}})
	for cause, tc := range map[string]struct{ got, want error }{
		"several rules": {ambiguous, model.ErrInvalid}, "one plain command": {invalid, model.ErrInvalid}, "zz": {missing, model.ErrNotFound},
	} {
		if !errors.Is(tc.got, tc.want) || !strings.Contains(tc.got.Error(), cause) {
			t.Errorf("%s: got %v", cause, tc.got)
		}
	}
}
