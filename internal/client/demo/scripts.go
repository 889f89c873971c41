package demo

import (
	"context"
	"sync"
	"time"
)

// session is one scripted session.
type session struct {
	project, branch string
	tokens          int
	files           map[string]string
	script          func(agent)
}

// sessions lists the sessions in the order that they start.
func sessions() []session {
	return []session{
		{"billing", "fix/rounding", 84_000, nil, forcePush},
		{"auth", "fix/token-expiry", 61_000, map[string]string{"token.go": tokenSource}, editFile},
		{"cart", "bump-go", 18_000, nil, testTwice},
		{"mail", "bump-go", 21_000, nil, testTwice},
		{"stats", "bump-go", 16_000, nil, testTwice},
		{"api", "feat/pagination", 47_000, nil, keepBusy("Add cursor pagination to the orders endpoint", "go test ./orders/...", "router.go")},
		{"docs", "main", 12_000, nil, askQuestions},
		{"infra", "queue-migration", 103_000, nil, proposePlan},
		{"shop", "feat/checkout", 38_000, nil, sendSubagents},
		{"web", "dark-mode", 72_000, nil, keepBusy("Add a dark theme", "npm test", "theme.css")},
		{"search", "main", 29_000, nil, finishAtOnce},
		{"legacy", "cleanup", 9_000, nil, dieAsking},
		{"plugin", "main", 0, nil, askNonsense},
		{"notes", "main", 0, nil, agent.rest},
		{"dotfiles", "main", 0, nil, agent.rest},
	}
}

func bash(command, description string) object {
	return object{"command": command, "description": description}
}

func allowRule(tool, rule string) object {
	return object{"type": "addRules", "behavior": "allow", "destination": "localSettings", "rules": []object{{"toolName": tool, "ruleContent": rule}}}
}

var acceptEdits = object{"type": "setMode", "mode": "acceptEdits", "destination": "session"}

const tokenSource = `package auth

import "time"

// Valid reports whether the token can still be used.
func (t Token) Valid(now time.Time) bool {
	if t.Revoked {
		return false
	}
	return now.Unix() < t.Expires
}
`

func editFile(a agent) {
	a.prompt("Tokens expire early on servers whose clocks drift")
	d := a.ask("Edit", object{
		"file_path":  a.path("token.go"),
		"old_string": "\treturn now.Unix() < t.Expires\n",
		"new_string": "\t// Allow for clocks that drift.\n\tconst leeway = 30 * time.Second\n\treturn now.Add(-leeway).Unix() < t.Expires\n",
	}, acceptEdits)
	if d.allowed() {
		d = a.ask("Bash", bash("go test ./... -run 'Token' && go vet ./...", "Check the change"), allowRule("Bash", "go test:*"), acceptEdits)
	}
	a.finishTurn(d, "Tokens now allow 30 seconds of drift, and the tests pass.")
}

func forcePush(a agent) {
	a.prompt("Rebase the rounding fix and update the pull request")
	d := a.ask("Bash", bash("git push --force origin fix/rounding", "Push the rebased branch"), allowRule("Bash", "git push:*"))
	a.finishTurn(d, "Rebased on main and pushed. The pull request is up to date.")
}

// testTwice asks what other sessions ask, so that the requests fold. A rule made from the first also answers the second.
func testTwice(a agent) {
	a.prompt("Move to the new Go release")
	d := a.ask("Bash", bash("go test ./...", "Run the tests"), allowRule("Bash", "go test:*"))
	if d.allowedAsAsked() {
		d = a.ask("Bash", bash("go test -race ./...", "Look for races"), allowRule("Bash", "go test:*"))
	}
	a.finishTurn(d, "The module is on the new release, and the tests pass.")
}

func askQuestions(a agent) {
	const database, extras = "Which database should the tutorial use?", "What else should it cover?"
	option := func(label, description string) object { return object{"label": label, "description": description} }
	a.prompt("Write a getting-started tutorial")
	d := a.ask("AskUserQuestion", object{"questions": []object{
		{"question": database, "header": "Database", "multiSelect": false, "options": []object{
			option("SQLite", "Nothing to install"), option("Postgres", "Closest to production"),
		}},
		{"question": extras, "header": "Topics", "multiSelect": true, "options": []object{
			option("Migrations", "Changing the schema"), option("Testing", "Fixtures and fakes"), option("Deploying", "One small server"),
		}},
	}})
	answers := d.UpdatedInput.Answers
	a.finishTurn(d, "The tutorial uses "+answers[database]+" and covers "+answers[extras]+".")
}

const plan = "# Move jobs to the new queue\n\n" +
	"Workers read both queues for one release, so no job is lost.\n\n" +
	"## Steps\n\n" +
	"1. Add `queue_v2` beside the old queue, behind a flag.\n" +
	"2. Make workers read from both, oldest job first.\n" +
	"3. Switch producers over, one service at a time.\n" +
	"4. Remove the old queue once it has been empty for a week.\n\n" +
	"## Risks\n\n" +
	"- A job may run twice during step 3, so handlers must be idempotent.\n" +
	"- The dashboards for `queue_depth` need the new name.\n"

func proposePlan(a agent) {
	a.prompt("Plan the move to the new job queue")
	d := a.ask("ExitPlanMode", object{"plan": plan})
	a.finishTurn(d, "Step 1 is done: `queue_v2` exists behind a flag.")
}

func sendSubagents(a agent) {
	a.prompt("Find out why checkout fails for some cards")
	explorer, reporter := a, a
	explorer.subagent, reporter.subagent = "Explore", "triage"
	var subagents sync.WaitGroup
	subagents.Go(func() {
		explorer.ask("WebFetch", object{"url": "https://payments.example.com/docs/declines", "prompt": "List the decline codes"},
			allowRule("WebFetch", "domain:payments.example.com"))
	})
	pause(a.ctx, 100*time.Millisecond)
	d := reporter.ask("mcp__tracker__create_issue", object{"title": "Checkout rejects 19-digit cards", "labels": []string{"bug", "payments"}})
	subagents.Wait()
	a.finishTurn(d, "The form cuts card numbers at 16 digits. I filed an issue.")
}

func keepBusy(task, command, file string) func(agent) {
	return func(a agent) {
		a.prompt(task)
		for a.use("Bash", bash(command, "Run the tests"), 11*time.Second) {
			a.use("Read", object{"file_path": a.path(file)}, 4*time.Second)
			a.use("Edit", object{"file_path": a.path(file), "old_string": "old", "new_string": "new"}, 6*time.Second)
		}
	}
}

func finishAtOnce(a agent) {
	a.prompt("Rebuild the search index")
	a.finish("Index rebuilt.\n\n- Stemming now covers German\n- `reindex` resumes where it stopped")
	a.rest()
}

// dieAsking leaves an orphan: the process ends with its request open, and sends no SessionEnd.
func dieAsking(a agent) {
	a.prompt("Delete the old build output")
	var cancel context.CancelFunc
	a.ctx, cancel = context.WithTimeout(a.ctx, 2*time.Second)
	defer cancel()
	a.ask("Bash", bash("rm -rf build/ dist/", "Remove old build output"))
}

// askNonsense sends a request that names no tool.
func askNonsense(a agent) {
	a.prompt("Try the new plugin")
	a.finishTurn(a.ask("", object{"op": 7, "blob": "c3luYw=="}), "The plugin ran.")
}
