package demo

import (
	"context"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/wire"
)

// session is one scripted session.
type session struct {
	project, branch, model string
	// tokens is the size of its context at the start.
	tokens int64
	script func(agent)
	// inPane says that it runs in a pane if there is tmux, so that it can take a message.
	inPane bool
}

// sessions lists the sessions in the order that they start.
func sessions() []session {
	const opus, sonnet = "claude-opus-4-7", "claude-sonnet-4-6"
	return []session{
		{"billing", "fix/rounding", opus, 83_000, forcePush, true},
		{"auth", "fix/token-expiry", opus, 60_000, editFile, true},
		{"cart", "bump-go", sonnet, 18_000, testTwice, false},
		{"mail", "bump-go", sonnet, 21_000, testTwice, false},
		{"stats", "bump-go", sonnet, 16_000, testTwice, false},
		{"api", "feat/pagination", opus, 44_000, goInCircles, false},
		{"docs", "main", sonnet, 12_000, askQuestions, false},
		{"infra", "queue-migration", opus, 23_000, proposePlan, false},
		{"shop", "feat/checkout", opus, 38_000, sendSubagents, false},
		{"web", "dark-mode", sonnet, 71_000, addDarkTheme, false},
		{"search", "german", opus, 27_000, improveSearch, true},
		{"cli", "json-flag", sonnet, 14_000, finishAndExit, false},
		{"legacy", "cleanup", sonnet, 9_000, dieAsking, false},
		{"plugin", "main", sonnet, 5_000, askNonsense, false},
		{"notes", "main", "", 0, agent.rest, false},
		{"dotfiles", "main", "", 0, agent.rest, false},
	}
}

func allowRule(tool, rule string) object {
	return object{"type": "addRules", "behavior": "allow", "destination": "localSettings", "rules": []object{{"toolName": tool, "ruleContent": rule}}}
}

func acceptEdits() object {
	return object{"type": "setMode", "mode": "acceptEdits", "destination": "session"}
}

func editFile(a agent) {
	a.prompt("Tokens expire early on servers whose clocks drift")
	a.did(a.read("token.go"))
	a.say("`Valid` compares the two clocks exactly. I'll allow for a little drift.")
	d := a.ask(a.edit("token.go", "\treturn now.Unix() < t.Expires\n",
		"\t// Allow for clocks that drift.\n\tconst leeway = 30 * time.Second\n\treturn now.Add(-leeway).Unix() < t.Expires\n"), acceptEdits())
	if d.allowed() {
		d = a.ask(bash("go test ./... -run 'Token' && go vet ./...", "Check the change", "ok"), allowRule("Bash", "go test:*"), acceptEdits())
	}
	a.finishTurn(d, "Tokens now allow 30 seconds of drift, and the tests pass.")
}

func forcePush(a agent) {
	const file = "invoice/total.go"
	a.prompt("Some invoices are a cent off. Round half to even, once.")
	a.did(a.read(file),
		a.edit(file, "math.Round(line.Price * line.Quantity * (1 + inv.TaxRate))", "line.Price * line.Quantity"),
		a.edit(file, "return int64(total)", "// Rounding each line would let the errors add up.\n\treturn int64(math.RoundToEven(total * (1 + inv.TaxRate)))"),
		bash("go test ./invoice", "Run the tests", "ok"))
	a.say("Totals now round once, at the end.")
	a.prompt("Rebase the rounding fix and update the pull request")
	a.did(bash("git rebase main", "Rebase on main", "Successfully rebased."))
	a.say("The rebase changed the commits' ids, so the push must be forced.")
	d := a.ask(bash("git push --force origin fix/rounding", "Push the rebased branch", "forced update"), allowRule("Bash", "git push:*"))
	a.finishTurn(d, "Rebased on main and pushed. The pull request is up to date.")
}

// testTwice asks what other sessions ask, so that the requests fold. A rule made from the first also answers the second.
func testTwice(a agent) {
	a.prompt("Move to the new Go release")
	d := a.ask(bash("go test ./...", "Run the tests", "ok"), allowRule("Bash", "go test:*"))
	if d.allowedAsAsked() {
		d = a.ask(bash("go test -race ./...", "Look for races", "ok"), allowRule("Bash", "go test:*"))
	}
	a.finishTurn(d, "The module is on the new release, and the tests pass.")
}

func askQuestions(a agent) {
	const database, extras = "Which database should the tutorial use?", "What else should it cover?"
	option := func(label, description string) object { return object{"label": label, "description": description} }
	a.prompt("Write a getting-started tutorial")
	d := a.ask(other("AskUserQuestion", object{"questions": []object{
		{"question": database, "header": "Database", "multiSelect": false, "options": []object{
			option("SQLite", "Nothing to install"), option("Postgres", "Closest to production"),
		}},
		{"question": extras, "header": "Topics", "multiSelect": true, "options": []object{
			option("Migrations", "Changing the schema"), option("Testing", "Fixtures and fakes"), option("Deploying", "One small server"),
		}},
	}}, "The user has answered."))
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
	a.did(other("Grep", object{"pattern": "queue.Push"}, "Found 31 files"))
	a.transcript.compact(168_000)
	d := a.ask(other("ExitPlanMode", object{"plan": plan}, "The user has approved the plan."))
	a.finishTurn(d, "Step 1 is done: `queue_v2` exists behind a flag.")
}

func sendSubagents(a agent) {
	a.prompt("Find out why checkout fails for some cards")
	a.say("One subagent will read about the decline codes while another files the bug.")
	explorer, reporter := a.subagent("Explore"), a.subagent("triage")
	var subagents sync.WaitGroup
	subagents.Go(func() {
		explorer.ask(other("WebFetch", object{"url": "https://payments.example.com/docs/declines", "prompt": "List the decline codes"}, "14 codes"),
			allowRule("WebFetch", "domain:payments.example.com"))
	})
	wire.Pause(a.ctx, 100*time.Millisecond)
	d := reporter.ask(other("mcp__tracker__create_issue", object{"title": "Checkout rejects 19-digit cards", "labels": []string{"bug", "payments"}}, "Created"))
	subagents.Wait()
	a.finishTurn(d, "The form cuts card numbers at 16 digits. I filed an issue.")
}

// dieAsking leaves an orphan: the process ends with its request open, and sends no SessionEnd.
func dieAsking(a agent) {
	a.prompt("Delete the old build output")
	var cancel context.CancelFunc
	a.ctx, cancel = context.WithTimeout(a.ctx, 2*time.Second)
	defer cancel()
	a.ask(bash("rm -rf build/ dist/", "Remove old build output", "ok"))
}

// askNonsense sends a request that names no tool.
func askNonsense(a agent) {
	a.prompt("Try the new plugin")
	a.finishTurn(a.ask(other("", object{"op": 7, "blob": "c3luYw=="}, "")), "The plugin ran.")
}
