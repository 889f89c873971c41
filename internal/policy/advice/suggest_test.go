package advice_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/model"
)

func suggested(present []model.Rule, past []advice.Past, top int) string {
	var all []string
	for _, s := range advice.Suggest(present, disk, past, top) {
		text := fmt.Sprintf("%s ×%d", inWords(s.Rule), s.Saves)
		if len(s.With) > 0 {
			text += " with " + strings.Join(s.With, " and ")
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func rulesOf(suggestions []model.RuleSuggestion) (list []model.Rule) {
	for _, s := range suggestions {
		list = append(list, s.Rule)
	}
	return list
}

func TestSuggest(t *testing.T) {
	t.Parallel()
	times := func(n int, commands ...string) []advice.Past { return lines(slices.Repeat(commands, n)...) }
	commit := "git add -A && git commit -m done"
	for name, tc := range map[string]struct {
		present []model.Rule
		past    []advice.Past
		top     int
		want    string
	}{
		"the best first":       {nil, slices.Concat(times(2, "go build ./..."), times(3, "go test ./a")), 9, "go test ×3; go build ×2"},
		"no more than top":     {nil, slices.Concat(times(2, "go build ./..."), times(3, "go test ./a")), 1, "go test ×3"},
		"once is too few":      {nil, lines("go test", "go build"), 9, ""},
		"on top of the rules":  {[]model.Rule{allow("go test")}, times(2, "go test", "go test && go build"), 9, "go build ×2"},
		"the preset":           {nil, lines("ls", "git status", "go test", "go test | tail -5", "go test | head"), 9, "preset read-only ×2; go test ×3"},
		"two that need both":   {nil, slices.Concat(times(6, commit), times(2, "go build")), 2, "git add ×6 with git commit; git commit ×6"},
		"no room for both":     {nil, slices.Concat(times(6, commit), times(2, "go build")), 1, "go build ×2"},
		"a line that needs rm": {nil, times(5, "go test && rm out.txt"), 9, ""},
		"one task":             {nil, times(2, "npm run build"), 9, "npm run build ×2"},
		"several tasks":        {nil, lines("mise run fmt", "mise run lint", "mise run test:ci"), 9, "mise run ×3"},
		"a rule says to ask":   {[]model.Rule{{Action: model.RuleAsk, Command: "make"}}, times(3, "make test"), 9, ""},
	} {
		if got := suggested(tc.present, tc.past, tc.top); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestASuggestionHasTheWordsThatSayWhatIsDone(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"npx tsc --noEmit": "npx tsc", "python3.12 -m pytest -x": "python3.12 -m pytest", "uv run pytest tests": "uv run pytest",
		"python manage.py test app": "python manage.py test", "go run ./cmd/gen -v": "go run ./cmd/gen", "go mod tidy": "go mod tidy",
		"gh pr create --fill": "gh pr create", "docker compose build web": "docker compose build", "make test -j4": "make test",
		"pnpm --filter web test --watch": "pnpm --filter web test", "./scripts/check.sh --all": "./scripts/check.sh",
		"golangci-lint run ./...": "golangci-lint run", "pytest tests": "pytest", "bundle exec rspec spec": "bundle exec rspec",
	} {
		if got := suggested([]model.Rule{preset}, lines(command, command), 9); got != want+" ×2" {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestNothingRecklessIsSuggested(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"bash run.sh", "sh", "python", "python3 -c 'print(1)'", "python3 try.py", ".venv/bin/python -i", "node -e 1", "perl -e 1", "source env.sh",
		"npx", "npx -p x y", "npx node x.js", "uv run python", "uv run bash", "poetry run rm a", "mise exec -- bash", "yarn node x.js", "go run -race .",
		"docker run alpine", "docker compose exec web sh", "podman container run alpine", "kubectl exec pod", "xargs rm", "env -i a", "ssh box make", "sudo make test",
		"git", "go", "make", "make -j4", "npm", "npm run", "gh pr", "gh api user -X POST", "aws s3", "docker compose", "go mod",
		"rm out", "mv a b", "cp a b", "sed -i s/a/b/ f", "tee out", "chmod 600 f", "curl example.com", "rsync a b", "find . -delete", "cat .env",
		"git push", "git checkout main", "gh pr merge 3", "npm install left-pad", "python -m pip install x", "npm run deploy", "make clean",
		"go test -exec wrap ./...", "mystery --all", "/tmp/built status", "mystery delete it",
	} {
		if got := suggested([]model.Rule{preset}, lines(command, command, command), 9); got != "" {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestASuggestionToStashLosesNoWork(t *testing.T) {
	t.Parallel()
	list := rulesOf(advice.Suggest(nil, disk, lines("git stash", "git stash pop"), 9))
	if got := countAllowed(list, lines("git stash", "git stash pop")); got != 2 {
		t.Errorf("%v allow %d of the two that they were made from", list, got)
	}
	if got := countAllowed(list, lines("git stash drop", "git stash drop -q 'stash@{1}'", "git stash clear")); got != 0 {
		t.Errorf("%v allow %d commands that throw a stash away", list, got)
	}
}

func TestSuggestFromTheJournal(t *testing.T) {
	t.Parallel()
	yes := func(content model.Content) advice.Past { return recorded(billing, content, model.Approved) }
	no := func(content model.Content) advice.Past { return recorded(billing, content, model.Denied) }
	changed := func(request advice.Past, change func(*advice.Past)) advice.Past {
		change(&request)
		return request
	}
	twice := func(requests ...advice.Past) []advice.Past { return slices.Repeat(requests, 2) }
	test, web := yes(bash("go test")), recorded("/srv/web", bash("go test"), model.Approved)
	const in = " in ~/src/billing ×2"
	for name, tc := range map[string]struct {
		past []advice.Past
		want string
	}{
		"one project":                   {twice(test), "go test" + in},
		"outside home":                  {twice(web), "go test in /srv/web ×2"},
		"two projects":                  {[]advice.Past{test, web}, "go test ×2"},
		"a worktree":                    {[]advice.Past{changed(web, func(p *advice.Past) { p.Call.MainRoot = billing }), test}, "go test" + in},
		"a sandbox":                     {twice(changed(test, func(p *advice.Past) { p.Asker.Sandboxed, p.Asker.Session.Agent = true, "codex" })), "go test in ~/src/billing for codex ×2"},
		"rules decided":                 {twice(changed(test, func(p *advice.Past) { p.ByRule = true })), ""},
		"a denial":                      {append(twice(test), no(bash("go test ./slow"))), ""},
		"a denial that would still ask": {append(twice(test), no(bash("go test && rm x"))), "go test" + in},
		"a denied task": {
			append(twice(yes(bash("npm run a"))), yes(bash("npm run b")), yes(bash("npm run c")), no(bash("npm run d"))), "npm run a" + in,
		},
		"edits":        {[]advice.Past{yes(edit("docs/a.md")), yes(edit("docs/api/b.md")), yes(edit("main.go"))}, "Edit docs/**" + in},
		"hidden files": {twice(yes(edit(".github/workflows/ci.yml"))), ""},
		"a host":       {twice(yes(fetch("https://go.dev/doc"))), "go.dev" + in},
		"a tool":       {twice(yes(model.Content{Tool: "mcp__github__get_issue"})), "mcp__github__get_issue" + in},
		"a grave tool": {twice(yes(model.Content{Tool: "mcp__github__delete_file"}), yes(model.Content{Tool: "mcp__ide__runCode"})), ""},
	} {
		if got := suggested(nil, tc.past, 9); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

// randomPast has lines of up to three commands, with as many made-up tools as there are others.
func randomPast(random *rand.Rand, count, tools int) (past []advice.Past) {
	known := []string{"ls", "go test ./...", "go build", "git add .", "git commit -m x", "rm a", "npm run a", "npm run b", "npm run c", "./x.sh", "./x.sh all"}
	for range count {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			if parts[i] = known[random.IntN(len(known))]; random.IntN(2) == 0 {
				parts[i] = fmt.Sprintf("tool%dx check", random.IntN(tools))
			}
		}
		outcome := model.Approved
		if random.IntN(50) == 0 {
			outcome = model.Denied
		}
		past = append(past, recorded([]string{billing, "/srv/web"}[random.IntN(2)], bash(strings.Join(parts, " && ")), outcome))
	}
	return past
}

func TestEachCountIsWhatTheRulesReallySave(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		past := randomPast(rand.New(rand.NewPCG(seed, 0)), 80, 6)
		suggestions := advice.Suggest(nil, disk, past, 8)
		list := rulesOf(suggestions)
		if len(list) == 0 || len(list) > 8 {
			t.Fatalf("seed %d: there are %d suggestions", seed, len(list))
		}
		for i, s := range suggestions {
			saves := countAllowed(list[:i+1], past) - countAllowed(list[:i], past)
			if s.Saves < 2 || len(s.With) == 0 && s.Saves != saves {
				t.Errorf("seed %d: %+v saves %d", seed, s, saves)
			}
		}
		if denied := slices.DeleteFunc(past, func(p advice.Past) bool { return p.Outcome != model.Denied }); countAllowed(list, denied) > 0 {
			t.Errorf("seed %d: %v allow a denied request", seed, list)
		}
	}
}

func BenchmarkSuggest(b *testing.B) {
	past := randomPast(rand.New(rand.NewPCG(1, 0)), 10_000, 500)
	for b.Loop() {
		if len(advice.Suggest(nil, disk, past, 10)) != 10 {
			b.Fatal("there are too few suggestions")
		}
	}
}
