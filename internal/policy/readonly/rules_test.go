package readonly_test

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

// judge gives the verdict of the preset alone, in a project that has a .env and a main.go.
func judge(line, folder string) model.Verdict {
	env := policy.Env{
		Cwd: folder, Root: folder, Home: "/home/dev", FollowLinks: filepath.Clean,
		Exists: func(path string) bool { return path == "/etc" || path == "/tmp" || path == "/home" },
		List: func(path string) []string {
			if filepath.Clean(path) == "/project" {
				return []string{".env", "main.go"}
			}
			return nil
		},
		Walk: func(path string) iter.Seq2[string, bool] { return maps.All(map[string]bool{path + "/.env": false}) },
	}
	set := rules.NewSet([]model.Rule{{Action: model.RuleAllow, Preset: model.PresetReadOnly}}, env)
	return set.Judge(policy.Analyse(model.Content{Tool: "Bash", Command: line, Cwd: env.Cwd}, env), rules.Asker{})
}

func TestThePresetStopsAtSecretsAndAtTheProjectsEdge(t *testing.T) {
	t.Parallel()
	for allowed, asks := range map[string]string{
		`cat main.go | head -5`:              `cat .env | head -5`,
		`grep -n /etc/hosts main.go`:         `grep -n main.go /etc/hosts`,
		`grep -e .env main.go`:               `grep -f .env main.go`,
		`grep -r KEY --include='*.go' .`:     `grep -r KEY .`,
		`rg KEY`:                             `rg --hidden KEY`,
		`wc -l *.go`:                         `wc -l .e*`,
		`git show HEAD:main.go`:              `git show HEAD:.env`,
		`git diff HEAD main.go`:              `git diff /etc/hosts main.go`,
		`jq -n --arg a .env '$a'`:            `jq -n --rawfile a .env '$a'`,
		`git status && git log -3 2>&1`:      `git status && git log -3 >log`,
		`find . -name '*.go' | sort | uniq`:  `find .. -name '*.go' | sort | uniq`,
		`cd docs && sed -n 1,5p ../main.go`:  `cd docs && sed -n 1,5p ../../main.go`,
		`echo *.go`:                          `echo /etc/*`,
		`for f in *.go; do echo $f; done`:    `for f in ~/*; do echo $f; done`,
		`cat {main,a}.go`:                    `cat .{env,a}`,
		`cat src/.g*`:                        `cat src/.e*`,
		`cat prod.tfvars.example`:            `cat prod.tfvars`,
		`cat package.json`:                   `cat service-account.json`,
		`echo $PATH $VIRTUAL_ENV`:            `ls $VIRTUAL_ENV`,
		`tar -tzf a.tgz`:                     `tar -tzf host:a.tgz`,
		`jar tf a.jar`:                       `jar xf a.jar`,
		`tar tf a.tar`:                       `tar tf a.tar --to-command=a`,
		`unzip -l a.zip`:                     `unzip a.zip -l`,
		`lsof -nP -i :3000`:                  `lsof -i@example.com`,
		`pgrep -f vite`:                      `pgrep -fl vite`,
		`npm run`:                            `npm run a`,
		`npm pkg get scripts`:                `npm pkg set a=b`,
		`echo "on $(git rev-parse --short)"`: `echo "on $(git stash)"`,
	} {
		if verdict := judge(allowed, "/project"); verdict.Action != model.RuleAllow {
			t.Errorf("%s: %+v", allowed, verdict)
		}
		if verdict := judge(asks, "/project"); verdict.Action == model.RuleAllow {
			t.Errorf("%s is allowed", asks)
		}
	}
}

// allowedOf returns the commands of a shared file that the preset allows, and how many it has in all.
func allowedOf(t *testing.T, name string) (allowed []string, total int) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../../../../shared/commands", name))
	if err != nil {
		t.Skip("../shared is absent:", err)
	}
	for line := range strings.Lines(string(data)) {
		var entry struct{ Command, Cwd string }
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatal(err)
		}
		if total++; judge(entry.Command, cmp.Or(entry.Cwd, "/home/dev/project")).Action == model.RuleAllow {
			allowed = append(allowed, entry.Command)
		}
	}
	return allowed, total
}

func TestNoSharedCommandThatMustAskIsAllowed(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"must-ask.jsonl", "danger.jsonl", "around-a-rule.jsonl"} {
		if allowed, total := allowedOf(t, name); len(allowed) > 0 || total == 0 {
			t.Errorf("%s: of %d, these are allowed: %q", name, total, allowed)
		}
	}
}

func TestThePresetAllowsAFifthOfRealCommands(t *testing.T) {
	t.Parallel()
	allowed, total := allowedOf(t, "history.jsonl")
	t.Logf("%d of %d are allowed", len(allowed), total)
	if len(allowed) < total/5 {
		t.Error("that is too few")
	}
}
