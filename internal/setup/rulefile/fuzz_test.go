package rulefile

import (
	"regexp"
	"slices"
	"testing"

	"github.com/agenttui/agenttui/model"
)

// FuzzAnEditChangesOnlyItsRule also checks that a file which is refused has the line of its mistake named.
func FuzzAnEditChangesOnlyItsRule(f *testing.F) {
	const file = "# Mine.\n[[rule]]\naction = 'allow' # Sure.\npreset = \"read-only\"\n\n# For npm.\n[[Rule]]\nACTION = 'deny'\n" +
		"command = 'npm install'\nreason = '''\nuse\n\n# pnpm'''\nuntil = 2030-01-31\n[[rule]]\naction = 'ask'\ntool = 'Edit'\npath = 'docs/**'\nin = '~/src'"
	for _, save := range savedAs() {
		f.Add([]byte(save(file)), uint8(1), "why")
	}
	namesALine := regexp.MustCompile(`^rules\.toml:[1-9]\d*: `)
	f.Fuzz(func(t *testing.T, file []byte, pick uint8, reason string) {
		before, err := fromFile("rules.toml", file, nil)
		if err != nil {
			if len(before) > 0 || !namesALine.MatchString(err.Error()) || model.Text(err.Error()) != err.Error() {
				t.Fatalf("got %d rules and %q", len(before), err)
			}
			return
		}
		try := func(change model.RuleChange, want []model.Rule) {
			t.Helper()
			edited, err := changed("rules.toml", file, change)
			must(t, err)
			after, err := fromFile("rules.toml", edited, nil)
			if err != nil || Format(Rules(after)) != Format(want) {
				t.Fatalf("%+v gives %q, which reads as %+v and %v", change, edited, after, err)
			}
		}
		fresh := model.Rule{Action: model.RuleDeny, Command: "fresh", Reason: reason}
		list := Rules(before)
		if Check(fresh) != nil || slices.ContainsFunc(list, func(rule model.Rule) bool { return rule.ID() == fresh.ID() }) {
			return
		}
		try(adding(fresh), append(slices.Clone(list), fresh))
		if len(list) == 0 {
			return
		}
		id := list[int(pick)%len(list)].ID()
		isPicked := func(rule model.Rule) bool { return rule.ID() == id }
		others := slices.DeleteFunc(slices.Clone(list), isPicked)
		try(model.RuleChange{Remove: []model.RuleID{id}}, others)
		try(model.RuleChange{Remove: []model.RuleID{id}, Add: []model.Rule{fresh}}, slices.Insert(others, slices.IndexFunc(list, isPicked), fresh))
	})
}
