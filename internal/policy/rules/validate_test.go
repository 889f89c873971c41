package rules

import (
	"errors"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestMistakesNameTheirKey(t *testing.T) {
	t.Parallel()
	for key, list := range map[string][]model.Rule{
		"":        {{}},
		"action":  {{Action: "Allow", Command: "ls"}},
		"preset":  {{Preset: "readonly"}, {Preset: model.PresetReadOnly, Command: "ls"}},
		"command": append(allowing(" ", "a && b", "a | b", "a > b", "A=1 a", "a $b", "a $(b)", "a '", "Bash(ls)", "a; b"), model.Rule{Command: "a", Path: "b"}),
		"tool":    {{Tool: "Bash(ls)"}},
		"path":    {{Path: "docs/**"}, {Tool: "Edit", Path: "../a"}, {Tool: "Edit", Path: "a["}},
		"host":    {{Host: "https://example.com"}, {Host: "example.com:80"}, {Host: "*example.com"}},
		"in":      {{Command: "ls", In: "src"}},
	} {
		for _, r := range list {
			if r.Action == "" {
				r.Action = model.RuleAllow
			}
			if got, ok := errors.AsType[*MistakeError](Validate(r)); !ok || got.Key != key || !errors.Is(got, model.ErrInvalid) {
				t.Errorf("%+v: got %v, want a mistake in %q", r, got, key)
			}
		}
	}
}

func TestNotesPointOutRulesThatDoNothingOrTooMuch(t *testing.T) {
	t.Parallel()
	deny := model.Rule{Action: model.RuleDeny, Command: "npm install"}
	for want, list := range map[string][]model.Rule{
		"": append(allowing("go test", "npm", "bash ci.sh", "python3 -m pytest", "npm run test:*", "./ci.sh", "go *"), preset, deny,
			model.Rule{Action: model.RuleDeny, Command: "sudo"}, model.Rule{Action: model.RuleDeny, Command: "rm -rf"}, model.Rule{Action: model.RuleDeny, Path: ".env"},
			model.Rule{Tool: "Edit", Path: "docs/**"}, model.Rule{Tool: "mcp__a"}, model.Rule{Host: "*.example.com"}, model.Rule{Command: "ls", In: "/code"}),
		"never matches: its time is over":        {{Command: "ls", Until: now}},
		"never matches: there is no folder":      {{Command: "ls", In: "~/gone"}},
		"never matches: it has a warning":        append(allowing("rm -rf", "sudo make", "cat .env"), model.Rule{Tool: "Read", Path: ".env"}),
		"never matches: it may change":           {{Tool: "Edit", Path: ".git/**"}},
		"never matches: this rule comes first":   allowing("npm install left-pad"),
		"never matches: rules see this command":  append(allowing("timeout 5 make", "git -C src status"), model.Rule{Action: model.RuleDeny, Command: "git -C src push"}),
		"never matches: leave out the :*":        allowing("go test:*"),
		"never matches: Edit names no such":      {{Tool: "Edit", Host: "example.com"}},
		"never matches: it runs a command throu": allowing("xargs grep"),
		"allows every":                           append(allowing("*", "* *", "bash", "python3 -c", "node *", "npx", "uv run"), model.Rule{Tool: "Bash"}, model.Rule{Tool: "*"}, model.Rule{Host: "*"}),
	} {
		for _, r := range list {
			if r.Action == "" {
				r.Action = model.RuleAllow
			}
			if got := Notes([]model.Rule{r, deny}, shop, now)[0]; !strings.HasPrefix(got, want) || want == "" && got != "" {
				t.Errorf("%s: got %q, want %q", r, got, want)
			}
		}
	}
}
