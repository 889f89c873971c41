package rules

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/model"
)

var (
	now    = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	claude = Asker{Session: model.SessionKey{Agent: "claude", ID: "a1b2c3d4"}, Now: now}
	preset = model.Rule{Action: model.RuleAllow, Preset: model.PresetReadOnly}
)

var folders = map[string][]string{
	"/":                   {"code", "etc", "home", "tmp"},
	"/code/shop":          {".env", ".git", "README.md", "docs", "go.mod", "odd", "out", "src", "vendored"},
	"/code/shop/out":      {"passwd"},
	"/code/shop/src":      {"a.go", "b.go"},
	"/code/shop/odd":      {"--output=a", "-exec=b"},
	"/code/shop/vendored": {"HEAD", "config"},
}

// shop is a session at the top of a project, in which out is a link to /etc.
var shop = policy.Env{
	Cwd: "/code/shop", Root: "/code/shop", Home: "/home/dev", Own: []string{"/code/shop/dotfiles/rules.toml"},
	FollowLinks: func(path string) string {
		return filepath.Clean(strings.Replace(filepath.Clean(path)+"/", "/code/shop/out/", "/etc/", 1))
	},
	Exists: func(path string) bool { return slices.Contains(folders[filepath.Dir(path)], filepath.Base(path)) },
	List:   func(folder string) []string { return folders[folder] },
}

func allowing(commands ...string) (list []model.Rule) {
	for _, command := range commands {
		list = append(list, model.Rule{Action: model.RuleAllow, Command: command})
	}
	return list
}

func bash(command string) model.Content { return model.Content{Tool: "Bash", Command: command} }

func judge(content model.Content, list ...model.Rule) model.Verdict {
	return NewSet(list, shop).Judge(policy.Analyse(content, shop), claude)
}

func wantAction(t *testing.T, want model.RuleAction, list []model.Rule, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if got := judge(bash(command), list...); got.Action != want || want != model.RuleAllow && got.Why == "" {
			t.Errorf("%s\ngot %s (%s), want %s", command, got.Action, got.Why, want)
		}
	}
}

var everyday = append(allowing("go test", "git commit", "npm run build", "make * check", "./scripts/ci.sh", "yarn test:*"), preset)

func TestRulesSeeThroughWhatChangesNothing(t *testing.T) {
	t.Parallel()
	wantAction(t, model.RuleAllow, everyday,
		`go test`, `go test ./... -run 'A|B' 2>&1 | tail -5`, `"go" te\st`, `go test >/dev/null 2>/dev/null`, `go test &>/dev/null &`,
		`cd src && go test`, `cd src; go test`, `(cd src && cat ../README.md)`, `cd /code/shop/src`, `git -C src --no-pager commit -m a`,
		`timeout -k 1 60 go test`, `time go test`, `env CI=1 nice -n 5 go test`, `CGO_ENABLED=0 go test`, `export CI=true; go test`,
		`set -euo pipefail; go test; echo "exit $?"`, `PAGER=cat git log`, "go test # rm -rf /", "go \\\n test",
		"git commit -m \"$(cat <<'EOF'\nUse `rm -rf` $(no more)\nEOF\n)\"", "cat <<'EOF' | git commit -F -\na\nEOF", `git commit -m "at $(git rev-parse HEAD)"`,
		`for f in src/*.go; do echo "$f"; wc -l "$f"; done`, `for p in a b; do go test ./$p; done`, `file=go.mod; cat $file`,
		`if [[ -f go.mod && "$PWD" != / ]]; then go test; else ls; fi`, `case a in a) ls;; *) pwd;; esac`, `while ! go test; do true; done`,
		`cat src/*.go`, `ls $(pwd)/src`, `wc -l < go.mod`, `cat <(ls src)`, `git log HEAD@{1}`, `grep -r a src`, `cat .git/HEAD`,
		`make api check -j 4`, `./scripts/ci.sh --fast`, `yarn test:unit`,
	)
}

func TestRulesAskAboutWhatDoesMore(t *testing.T) {
	t.Parallel()
	wantAction(t, model.RuleAsk, everyday,
		// Another command.
		`go test; touch a`, "go test\ntouch a", `go test | tee a`, "go test `touch a`", `echo "$(touch a)"`, `cat <(touch a)`, `ls > >(touch a)`,
		"cat <<EOF\n$(touch a)\nEOF", `a=$(touch a)`, `for f in $(touch a); do ls; done`, `case $(touch a) in a) ls;; esac`, `[[ -n $(touch a) ]]`,
		"ls # a \\\ntouch a", "echo a\r#; touch a", "echo \"$\\\n(touch a)\"",
		// Look-alikes.
		`go`, `go testing`, `gox test`, `/tmp/go test`, `./go test`, `bin/timeout 1 go test`, `npm run build:prod`, `make check`, `make api check deploy`, `make api check -j deploy`, `scripts/ci.sh`, `yarn test`,
		// Files.
		`go test > a`, `go test >> a`, `go test 2> a`, `go test >| a`, `go test &> a`, `go test >& a`, `go test <> a`, `> a`, `{ ls; } > a`, `ls {fd}>/dev/null`,
		`cat .env`, `cat .e*`, `cat < .env`, `f=.env; cat $f`, `cat ../a`, `cat out/passwd`, `cat o*/passwd`, `cat ~/a`, `cat ~root/a`, `cat $HOME/a`,
		`cat {.env,a}`, `cat .e[n]v`, `cat $'\x2eenv'`, `cd && ls`, `cd - && ls`, `cd .. && ls`, `git -C /tmp status`, `git commit -F/etc/passwd`,
		`cd missing; cat ../a`, `cd missing; cat out/passwd`, `cd src || cat ../a`, `cd src | cat ../a`, `(cd src); cat ../a`, `! cd src && cat ../a`,
		`cd odd && git log *`, `cd odd && go test *`, `cd vendored && git status`, `go test -coverprofile .git/a.out`, `cd .git && npm run build`,
		// The environment.
		`PATH=. go test`, `PATH=.; go test`, `path=.; go test`, `export PATH=.; go test`, `env LD_PRELOAD=a go test`, `GOFLAGS=-exec=a go test`, `https_proxy=a; go test`,
		`PAGER=a git log`, `for PATH in .; do go test; done`, `echo $TOKEN`, `echo ${a:-b}`, `env -i go test`, `env -S a go test`, `env`, `command time -o a go test`,
		// What cannot be known.
		`$go test`, `$(echo go) test`, `g* test`, `eval go test`, `sh -c 'go test'`, `ls | sh`, `ls | xargs go test`, `sudo go test`, `go test "`,
		`go test $(ls)`, `go test "$(ls)"`, `git commit -m $(ls)`, `git commit -m -m "$(ls)"`, `cat "$(ls)"`, `a="-v -exec=b"; go test $a`,
		`ls() { true; }; ls`, `echo $((a))`, `a='b[$(touch c)]'; [[ $a -eq 1 ]]`, `a=src; while true; do cat $a; a=.env; done`,
		`for d in a; do true && break; cd src; done && cat ../a`, `git -c core.pager=a log`, `git --git-dir=a status`, `find . -exec touch {} \;`, `# nothing`,
	)
}

func TestOptionsThatSkipHooksOrReachFurtherNeedARuleOfTheirOwn(t *testing.T) {
	t.Parallel()
	list := allowing("go test", "go run", "git commit", "git push", "npm install")
	wantAction(t, model.RuleAsk, list, `git commit --no-verify`, `git commit -anm a`, `git commit --no-veri`, `git commit --amend`, `git push --no-verify`,
		`go run example.com/a@latest`, `go test -mod=mod`, `npm install -g a`, `npm install --location=global a`, `git push {--force,origin}`, `cd odd && git push *`)
	wantAction(t, model.RuleAllow, list, `git commit -m -n`, `git commit -mnew`, `git commit --no-edit`, `go run . a@example.com`, `go test -mod=vendor`, `npm install -D a`)
	wantAction(t, model.RuleAllow, allowing("git commit --amend"), `git commit --amend --no-edit`)
}

func TestARuleCoversARiskyOptionOnlyByNamingIt(t *testing.T) {
	t.Parallel()
	wantAction(t, model.RuleAsk, allowing("go test", "go test *"), `go test -exec=wine`)
	wantAction(t, model.RuleAllow, allowing("go test -exec=wine"), `go test -exec=wine ./...`)
}

func TestDenyBeatsAskAndAskBeatsAllow(t *testing.T) {
	t.Parallel()
	list := append(allowing("npm", "git", "kubectl", "sudo"), preset,
		model.Rule{Action: model.RuleAsk, Command: "npm"},
		model.Rule{Action: model.RuleDeny, Command: "npm install"},
		model.Rule{Action: model.RuleDeny, Command: "git commit -n"},
		model.Rule{Action: model.RuleDeny, Command: "git push"},
		model.Rule{Action: model.RuleDeny, Command: "kubectl apply"},
		model.Rule{Action: model.RuleDeny, Command: "doas"},
		model.Rule{Action: model.RuleDeny, Path: "payroll"},
		model.Rule{Action: model.RuleDeny, Host: "*.example.net"},
	)
	wantAction(t, model.RuleDeny, list,
		`npm install`, `ls && npm --silent install a`, `/usr/bin/npm install`, `A=$B sudo npm install > log`, `sh -c 'npm install'`, `echo "$(npm install)"`,
		`f() { npm install; }`, `git -c a=b push`, `git commit -m a -n`, `git commit -anm a`, `doas ls`, `cat docs/Payroll/a`, `curl https://a.example.net/`)
	wantAction(t, model.RuleAsk, list, `npm test`, `kubectl --context prod apply`)
	wantAction(t, model.RuleAllow, list, `git commit -m a`, `git log --grep push`, `echo npm install`, `kubectl get pods`)
}

func TestAnAskRulesReasonIsAWarning(t *testing.T) {
	t.Parallel()
	got := judge(bash("rm -r a; make deploy"), model.Rule{Action: model.RuleAsk, Command: "make deploy", Reason: "goes\nlive"})
	if want := []string{"deletes recursively", "goes ⏎ live"}; !slices.Equal(got.Warnings, want) || got.Rule() != "ask make deploy" {
		t.Errorf("got %+v", got)
	}
}

func TestAVerdictNamesEachRuleThatItNeeded(t *testing.T) {
	t.Parallel()
	if got := judge(bash("cd src && go test | tail -1 && go test"), everyday...).Rule(); got != "allow go test; allow preset read-only" {
		t.Errorf("got %q", got)
	}
	if got := judge(bash("cd src")); got.Action != model.RuleAsk {
		t.Errorf("with no rules: %+v", got)
	}
}

func TestRulesForTools(t *testing.T) {
	t.Parallel()
	edit := func(tool string, paths ...string) model.Content { return model.Content{Tool: tool, Paths: paths} }
	fetch := func(address string) model.Content {
		return model.Content{Tool: "WebFetch", Fields: []model.Field{{Label: "url", Value: address}}}
	}
	for _, tc := range []struct {
		rule         model.Rule
		covers, asks []model.Content
	}{
		{
			model.Rule{Tool: "Edit", Path: "docs/**"},
			[]model.Content{edit("Edit", "docs/a.md"), edit("Write", "/code/shop/docs/a/b.md"), edit("apply_patch", "docs/a", "docs/b"), {Tool: "Edit", Cwd: "/code/shop/src", Paths: []string{"../docs/a"}}},
			[]model.Content{edit("Edit", "src/docs/a"), edit("Edit", "docs/../go.mod"), edit("apply_patch", "docs/a", "b"), edit("Read", "docs/a"), edit("Edit"), edit("Edit", "docs/.env"), bash("touch docs/a")},
		},
		{
			model.Rule{Tool: "Edit"},
			[]model.Content{edit("Edit", "go.mod"), edit("Edit", ".gitignore"), edit("Edit", ".github/workflows/a.yml")},
			[]model.Content{
				edit("Edit", ".git/config"), edit("Edit", ".GIT/hooks/a"), edit("Write", "src/.claude/settings.json"), edit("Write", ".mcp.json"),
				edit("Write", ".github/hooks/a.json"), edit("Write", "dotfiles/rules.toml"), edit("Edit", "out/hosts"), edit("Edit", "../a"),
			},
		},
		{model.Rule{Tool: "Edit", Path: "~/../../code"}, nil, []model.Content{edit("Edit", "a")}},
		{model.Rule{Tool: "Edit", Path: "/code/shop/*.md"}, []model.Content{edit("Edit", "a.md")}, []model.Content{edit("Edit", "docs/a.md")}},
		{model.Rule{Tool: "Write"}, []model.Content{edit("Write", "a")}, []model.Content{edit("Edit", "a")}},
		{model.Rule{Preset: model.PresetReadOnly}, []model.Content{edit("Read", "a")}, []model.Content{edit("Read", ".env"), edit("Read", "/etc/a"), edit("Edit", "a")}},
		{
			model.Rule{Host: "*.Example.com"},
			[]model.Content{fetch("https://docs.example.com/a"), fetch("http://A.B.EXAMPLE.COM.:8080")},
			[]model.Content{
				fetch("https://example.com"), fetch("https://badexample.com"), fetch("https://a.example.com.example.org"), fetch("a.example.com"),
				fetch(`https://example.org\@a.example.com`), fetch("https://a.example.com@example.org"), bash("curl https://a.example.com"),
			},
		},
		{model.Rule{Tool: "mcp__git"}, []model.Content{edit("mcp__git__log")}, []model.Content{edit("mcp__github__log"), edit("mcp__git__log", ".git/config")}},
		{model.Rule{Tool: "mcp__db__get_*"}, []model.Content{edit("mcp__db__get_row")}, []model.Content{edit("mcp__db__drop")}},
		{model.Rule{Command: "ls"}, nil, []model.Content{{Tool: "mcp__box__run", Fields: []model.Field{{Label: "command", Value: "ls"}}}}},
		{
			model.Rule{Tool: "*"},
			[]model.Content{edit("WebSearch"), {Tool: "Bash", Command: "make", Fields: []model.Field{{Label: "timeout", Value: "5"}, {Label: "dangerouslyDisableSandbox", Value: "false"}}}},
			[]model.Content{
				{}, {Tool: "Bash"}, {Tool: "Ask", Kind: model.KindQuestion}, {Tool: "Plan", Kind: model.KindPlan}, {Tool: "a", Kind: "later"},
				{Tool: "PowerShell", Command: "ls"}, {Tool: "write_stdin", Command: "ls"}, {Tool: "request_permissions"}, {Tool: "Bash", Command: "ls", Cwd: "/tmp"},
				{Tool: "Bash", Command: "ls", Fields: []model.Field{{Label: "dangerouslyDisableSandbox", Value: "true"}}},
				{Tool: "Bash", Command: "ls", Fields: []model.Field{{Label: "env.PATH", Value: "."}}},
			},
		},
	} {
		tc.rule.Action = model.RuleAllow
		for want, contents := range map[model.RuleAction][]model.Content{model.RuleAllow: tc.covers, model.RuleAsk: tc.asks} {
			for _, content := range contents {
				if got := judge(content, tc.rule); got.Action != want {
					t.Errorf("%s, on %+v: got %s (%s)", tc.rule, content, got.Action, got.Why)
				}
			}
		}
	}
}

func TestScopes(t *testing.T) {
	t.Parallel()
	worktree, nowhere, codex := shop, shop, claude
	worktree.Cwd, worktree.Root, worktree.MainRoot = "/code/fix/src", "/code/fix", "/code/shop"
	nowhere.Cwd, nowhere.Root = "", ""
	codex.Session.Agent, codex.Sandboxed = "codex", true
	for name, tc := range map[string]struct {
		rule    model.Rule
		env     policy.Env
		asker   Asker
		command string
		allowed bool
	}{
		"in the folder":          {model.Rule{In: "/code/shop/"}, shop, claude, "make", true},
		"from home":              {model.Rule{In: "~/../../code"}, shop, claude, "make", true},
		"in a longer name":       {model.Rule{In: "/code/sh"}, shop, claude, "make", false},
		"in a worktree":          {model.Rule{In: "/code/shop/src"}, worktree, claude, "make", true},
		"after leaving":          {model.Rule{In: "/code/shop/src"}, worktree, claude, "cd ../docs && make", false},
		"after entering":         {model.Rule{In: "/code/shop/src"}, shop, claude, "cd src && make", true},
		"in no known folder":     {model.Rule{}, nowhere, claude, "make", false},
		"its agent":              {model.Rule{Agent: "claude"}, shop, claude, "make", true},
		"another agent":          {model.Rule{Agent: "codex"}, shop, claude, "make", false},
		"a sandbox, unnamed":     {model.Rule{}, shop, codex, "make", false},
		"a sandbox, named":       {model.Rule{Agent: "codex"}, shop, codex, "make", true},
		"its session":            {model.Rule{Session: "a1b2"}, shop, claude, "make", true},
		"too short a start":      {model.Rule{Session: "a1"}, shop, claude, "make", false},
		"a short id":             {model.Rule{Session: "7", Agent: "mine"}, shop, Asker{Session: model.SessionKey{Agent: "Mine", ID: "7"}}, "make", true},
		"another session":        {model.Rule{Session: "b2c3"}, shop, claude, "make", false},
		"before its time is out": {model.Rule{Until: now.Add(time.Second)}, shop, claude, "make", true},
		"when its time is out":   {model.Rule{Until: now}, shop, claude, "make", false},
	} {
		tc.rule.Action, tc.rule.Command = model.RuleAllow, "make"
		got := NewSet([]model.Rule{tc.rule}, tc.env).Judge(policy.Analyse(bash(tc.command), tc.env), tc.asker)
		if tc.allowed != (got.Action == model.RuleAllow) {
			t.Errorf("%s: got %s (%s)", name, got.Action, got.Why)
		}
	}
	deny := NewSet([]model.Rule{{Action: model.RuleDeny, Command: "make"}}, shop)
	if got := deny.Judge(policy.Analyse(bash("make"), shop), codex); got.Action != model.RuleDeny {
		t.Errorf("a deny rule need not name a sandboxed agent, but got %s", got.Action)
	}
}
