package advice_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

// formsInWords has the usual form in brackets.
func formsInWords(offer model.RuleOffer) string {
	forms := make([]string, len(offer.Forms))
	for i, form := range offer.Forms {
		names := make([]string, len(form))
		for j, rule := range form {
			names[j] = strings.Replace(inWords(rule), "preset read-only", "preset", 1)
		}
		if forms[i] = strings.Join(names, " + "); i == offer.Usual {
			forms[i] = "[" + forms[i] + "]"
		}
	}
	return strings.Join(forms, " | ")
}

func wantFormsToAllow(t *testing.T, present []model.Rule, request advice.Past, offer model.RuleOffer) {
	t.Helper()
	if offer.Barred == "" && offer.Usual >= len(offer.Forms) {
		t.Errorf("%s: the offer is %+v", request.Summary, offer)
	}
	for _, form := range offer.Forms {
		if offer.Barred == "" && countAllowed(slices.Concat(present, form), []advice.Past{request}) == 0 {
			t.Errorf("%s: %v does not allow it", request.Summary, form)
		}
		for i, note := range rules.Notes(form, disk, now) {
			if offer.Barred == "" && strings.HasPrefix(note, "allows every") {
				t.Errorf("%s: %v %s", request.Summary, form[i], note)
			}
		}
	}
}

func TestOffer(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		content model.Content
		present []model.Rule
		want    string
	}{
		{bash("go test ./... | tail -5"), nil, "go test ./... + preset | [go test + preset]"},
		{bash("go test ./... | tail -5"), []model.Rule{preset}, "go test ./... | [go test]"},
		{bash("go test ./... && go build ./..."), []model.Rule{allow("go test")}, "go build ./... | [go build]"},
		{bash("go test ./..."), []model.Rule{allow("go test")}, "go test ./... | [go test]"},
		{bash("git status --short"), nil, "git status --short | git status | [preset]"},
		{bash("ls"), nil, "ls | [preset]"},
		{bash("cd web && npm run build -- --fast 2>&1"), nil, "npm run build -- --fast | npm run build | [npm run]"},
		{bash("npm run deploy"), nil, "[npm run deploy]"},
		{bash("golangci-lint run ./..."), nil, "golangci-lint run ./... | [golangci-lint run] | golangci-lint"},
		{bash("git push origin fix"), nil, "[git push origin fix] | git push"},
		{bash("git commit -m 'two\nlines'"), nil, "git commit -m | [git commit]"},
		{bash("mv a b"), nil, "[mv a b]"},
		{bash("python3 try.py 'a*'"), nil, "[python3 try.py 'a*'] | python3 try.py"},
		{bash("go test -exec wrap ./..."), nil, "[go test -exec wrap ./...] | go test -exec wrap"},
		{edit("docs/api/a.md"), nil, "Edit docs/api/a.md | [Edit docs/api/**] | Edit **"},
		{edit("src/a/x.go", "src/ab/y.go"), nil, "[Edit src/**] | Edit **"},
		{edit("src/x.go", "y.go"), nil, "[Edit **]"},
		{edit("main.go"), nil, "[Edit main.go] | Edit **"},
		{edit("app/[id]/a.tsx", "app/[id]/b.tsx"), nil, `[Edit app/\[id]/**] | Edit **`},
		{model.Content{Tool: "Read", Paths: []string{"a/b.go"}}, nil, "Read a/b.go | Read a/** | [Read **]"},
		{fetch("https://docs.python.org/3"), nil, "[docs.python.org] | *.python.org"},
		{fetch("https://go.dev"), nil, "[go.dev] | go.dev + *.go.dev"},
		{fetch("https://www.example.co.uk"), nil, "[www.example.co.uk] | *.example.co.uk"},
		{fetch("https://someone.github.io"), nil, "[someone.github.io]"},
		{fetch("http://192.0.2.1:8080"), nil, "[192.0.2.1]"},
		{model.Content{Tool: "mcp__github__get_issue"}, nil, "[mcp__github__get_issue] | mcp__github"},
		{model.Content{Tool: "WebSearch"}, nil, "[WebSearch]"},
	} {
		request := asked(billing, tc.content)
		offer := advice.Offer(tc.present, disk, request)
		if got := formsInWords(offer); got != tc.want || offer.Barred != "" || offer.Project != "~/src/billing" {
			t.Errorf("%+v: got %q (%+v), want %q", tc.content, got, offer, tc.want)
		}
		wantFormsToAllow(t, tc.present, request, offer)
	}
}

func TestABarredRequestHasFormsToAskOrDeny(t *testing.T) {
	t.Parallel()
	present := []model.Rule{{Action: model.RuleAsk, Command: "make"}}
	for _, tc := range []struct {
		content   model.Content
		why, want string
	}{
		{bash("git status && git push --force origin"), "it has a warning", "git push --force origin | [git push]"},
		{bash("go test > out.txt"), "it writes to", "[go test]"},
		{bash("make test"), "a rule says to ask", "[make test]"},
		{bash("python3 -c 'a\nb'"), "nearly anything", "[python3 -c]"},
		{bash("node"), "nearly anything", "[node]"},
		{edit("/etc/app/conf"), "it has a warning", "[Edit /etc/app/conf] | Edit /etc/app/**"},
		{model.Content{Kind: model.KindPlan, Tool: "ExitPlanMode"}, "a plan", ""},
	} {
		offer := advice.Offer(present, disk, asked(billing, tc.content))
		if got := formsInWords(offer); got != tc.want || !strings.Contains(offer.Barred, tc.why) {
			t.Errorf("%+v: got %q because %q, want %q", tc.content, got, offer.Barred, tc.want)
		}
	}
}

func TestAnOfferNamesASandboxedAgentAndTheMainCheckout(t *testing.T) {
	t.Parallel()
	request := asked("/tmp/worktree", bash("go test | tail"))
	request.Call.MainRoot, request.Asker.Sandboxed, request.Asker.Session.Agent = billing, true, "codex"
	offer := advice.Offer([]model.Rule{preset}, disk, request)
	if got := formsInWords(offer); got != "[go test for codex + preset for codex]" || offer.Project != "~/src/billing" {
		t.Errorf("got %q in %s", got, offer.Project)
	}
}
