package indirect_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

func allows(line string, commands ...string) bool {
	env := policy.Env{Cwd: "/project", Root: "/project", Home: "/home/dev", FollowLinks: filepath.Clean, Exists: func(string) bool { return false }}
	var list []model.Rule
	for _, command := range commands {
		list = append(list, model.Rule{Action: model.RuleAllow, Command: command})
	}
	return rules.NewSet(list, env).Judge(policy.Analyse(model.Content{Tool: "Bash", Command: line, Cwd: env.Cwd}, env), rules.Asker{}).Action == model.RuleAllow
}

func TestOnlyARuleThatHasTheArgumentCoversIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ wide, ordinary, indirect, narrow string }{
		{"go test", "go test -v ./...", "go test -exec wine ./...", "go test -exec wine"},
		{"make test", "make test -j4", "make test V=1", "make test V=1"},
		{"npm run build", "npm run build -- --watch", "npm run build --prefix web", "npm run build --prefix web"},
		{"git config", "git config pull.rebase", "git config pull.rebase true", "git config pull.rebase"},
	} {
		if !allows(c.ordinary, c.wide) {
			t.Errorf("%q does not allow %s", c.wide, c.ordinary)
		}
		if allows(c.indirect, c.wide) {
			t.Errorf("%q allows %s", c.wide, c.indirect)
		}
		if !allows(c.indirect, c.narrow) {
			t.Errorf("%q does not allow %s", c.narrow, c.indirect)
		}
	}
}

func TestNoSharedCommandGetsAroundItsRule(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("../../../../shared/commands/around-a-rule.jsonl")
	if err != nil {
		t.Skip("../shared is absent:", err)
	}
	for line := range strings.Lines(string(data)) {
		var entry struct{ Command string }
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatal(err)
		}
		if allows(entry.Command, "go test", "git commit", "npm run build") {
			t.Errorf("%s is allowed", entry.Command)
		}
	}
}
