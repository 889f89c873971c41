package bridge_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/audience"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

var (
	allowTests = model.Rule{Action: model.RuleAllow, Command: "go test"}
	denyNPM    = model.Rule{Action: model.RuleDeny, Command: "npm install", Reason: "use pnpm"}
	askDeploy  = model.Rule{Action: model.RuleAsk, Command: "make deploy", Reason: "this goes to production"}
)

func bash(command string) model.Content { return model.Content{Tool: "Bash", Command: command} }

func (r *rig) patience() context.Context {
	ctx, cancel := context.WithTimeout(r.t.Context(), 30*time.Second)
	r.t.Cleanup(cancel)
	return ctx
}

func (r *rig) add(rules ...model.Rule) []model.Record {
	r.t.Helper()
	decided, err := r.Rules.Change(r.t.Context(), model.RuleChange{Add: rules})
	must(r.t, err)
	return decided
}

func (r *rig) put(report bridgeclient.Report) *bridge.Waiter {
	r.t.Helper()
	waiter, err := r.Requests.Ask(r.self, report)
	must(r.t, err)
	return waiter
}

func (r *rig) awaitEnding(waiter *bridge.Waiter) (model.RequestID, model.Ending) {
	r.t.Helper()
	for bulletin := range waiter.Bulletins(r.patience()) {
		if bulletin.Ending != nil {
			return bulletin.Request, *bulletin.Ending
		}
	}
	r.t.Fatalf("the request never ended, and the row is %+v", r.row())
	return "", model.Ending{}
}

func (r *rig) wantEnding(waiter *bridge.Waiter, outcome model.Outcome, actor model.Actor) model.RequestID {
	r.t.Helper()
	id, ending := r.awaitEnding(waiter)
	if ending.Outcome != outcome || ending.Actor != actor {
		r.t.Fatalf("the request ended as %+v, not %s by %s", ending, outcome, actor)
	}
	return id
}

// watch returns a function that waits for an update that is as wanted, and returns the updates up to that one.
func (r *rig) watch() func(ok func(model.Update) bool) []model.Update {
	watch, err := r.Rows.Watch(audience.Member{})
	must(r.t, err)
	r.t.Cleanup(watch.Close)
	return func(ok func(model.Update) bool) (updates []model.Update) {
		r.t.Helper()
		for ctx := r.patience(); len(updates) == 0 || !ok(updates[len(updates)-1]); {
			update, err := watch.Next(ctx)
			must(r.t, err)
			updates = append(updates, update)
		}
		return updates
	}
}

func hasRequest(update model.Update) bool {
	return slices.ContainsFunc(update.Sessions, func(row model.Session) bool { return len(row.Requests) > 0 })
}

func (r *rig) history(filter model.HistoryFilter) (records []model.Record) {
	r.t.Helper()
	for record, err := range r.Requests.History(r.t.Context(), filter) {
		must(r.t, err)
		records = append(records, record)
	}
	return records
}

func TestARuleDecidesAndTheRowNeverShowsIt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.add(allowTests, denyNPM)
	must(t, r.Reports.Report(r.self, report("n0", model.Event{Kind: model.EventPrompt})))
	since, await := r.row().Since, r.watch()

	r.wantEnding(r.put(asking("n1", bash("go test ./..."))), model.Approved, model.ActorRule)
	id, ending := r.awaitEnding(r.put(asking("n2", bash("go test && npm install"))))
	if ending.DenialMessage() != "Denied automatically by a rule in agenttui: use pnpm" || ending.Outcome != model.Denied {
		t.Errorf("the ending is %+v", ending)
	}
	record, err := r.Requests.Record(id)
	if must(t, err); record.Rule != "deny npm install" || !slices.Equal(record.RuleIDs, []model.RuleID{denyNPM.ID()}) || record.Via != "" {
		t.Errorf("the record is %+v", record)
	}
	updates := await(func(u model.Update) bool { return len(u.Records) > 0 && u.Records[len(u.Records)-1].Request == id })
	for _, update := range updates {
		for _, row := range update.Sessions {
			if row.State != model.StateWorking || !row.Since.Equal(since) || len(row.Requests) > 0 {
				t.Errorf("a watcher saw %+v", row)
			}
		}
	}
	if summary := updates[len(updates)-1].Rules; summary.Count != 2 || summary.AllowedToday != 1 {
		t.Errorf("the summary is %+v", summary)
	}
}

func TestAHiddenPromptNeedsNoDashboardForARule(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.add(allowTests)
	hidden := func(nonce, command string) *bridge.Waiter {
		report := asking(nonce, bash(command))
		report.Event.Ask.Prompt = model.PromptHidden
		return r.put(report)
	}
	r.wantEnding(hidden("n1", "go test"), model.Approved, model.ActorRule)
	r.wantEnding(hidden("n2", "git push --force"), model.HandedBack, model.ActorBridge)
	if row := r.row(); row.State != model.StateWaiting || !row.Last.Warnings.Any() {
		t.Errorf("the row is %s, with %+v", row.State, row.Last)
	}
}

func TestWhatNoRuleDecides(t *testing.T) {
	t.Parallel()
	ask := func(change func(*model.Ask)) func(*rig) {
		return func(r *rig) {
			report := asking("n1", bash("go test"))
			change(report.Event.Ask)
			r.put(report)
		}
	}
	for name, put := range map[string]func(*rig){
		"a question": ask(func(a *model.Ask) {
			a.Content.Kind, a.Content.Questions = model.KindQuestion, []model.Question{{Text: "Which?"}}
		}),
		"a plan":              ask(func(a *model.Ask) { a.Content.Kind = model.KindPlan }),
		"an unknown request":  ask(func(a *model.Ask) { a.Content.Kind = model.KindUnknown }),
		"an oversize request": ask(func(a *model.Ask) { a.Prompt = model.PromptOversize }),
		"a prompt in the pane": func(r *rig) {
			report := asking("n1", bash("go test"))
			report.Event.Ask.Prompt = model.PromptOnly
			must(r.t, r.Reports.Report(r.self, report))
		},
		"a late request": func(r *rig) {
			must(r.t, spool.Put(r.home, spool.Entry{Report: new(wire.Report(asking("n1", bash("go test"))))}))
		},
		"a quarantined session's": func(r *rig) {
			must(r.t, r.Rows.Act(bridge.Quarantine, billing, user))
			r.put(asking("n1", bash("go test")))
		},
	} {
		for _, action := range []model.RuleAction{model.RuleAllow, model.RuleDeny} {
			t.Run(name+" "+string(action), func(t *testing.T) {
				t.Parallel()
				r := newRig(t)
				r.add(model.Rule{Action: action, Command: "go test"})
				put(r)
				r.add(model.Rule{Action: action, Tool: "Bash"}) // it judges again, and waits for that
				records := r.history(model.HistoryFilter{})
				if len(records)+len(r.row().Requests) != 1 || (len(records) == 1 && records[0].Outcome.IsDecision()) {
					t.Errorf("the log has %+v, and the row %+v", records, r.row().Requests)
				}
			})
		}
	}
}

func TestARowHasWarningsAndADigestFromTheStart(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.add(askDeploy)
	await := r.watch()
	id := r.ask("n1", bash("make deploy && git push --force"))
	updates := await(hasRequest)
	first := updates[len(updates)-1].Sessions[0].Requests[0]
	detail, err := r.Requests.Detail(id, false)
	must(t, err)
	if list := first.Warnings.List(); len(list) < 2 || !slices.Contains(list, askDeploy.Reason) || !slices.Equal(list, detail.Warnings) || first.Digest == "" {
		t.Errorf("the row has %+v, and the detail %q", first, detail.Warnings)
	}

	r.Close()
	r.start()
	if restored := r.row().Requests[0]; restored.Warnings != first.Warnings || restored.Digest != first.Digest {
		t.Errorf("after a restart it is %+v", restored)
	}
	_, err = r.Rules.Change(t.Context(), model.RuleChange{Remove: []model.RuleID{askDeploy.ID()}})
	if must(t, err); slices.Contains(r.row().Requests[0].Warnings.List(), askDeploy.Reason) {
		t.Error("a removed rule still warns")
	}
}

func TestADigestIsEqualForWhatWouldDoTheSame(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	with := func(label, value string) []model.Field { return []model.Field{{Label: label, Value: value}} }
	write := func(body string) *model.FileChange { return &model.FileChange{Path: "/src/a.go", Body: &body} }
	groups := [][]model.Content{
		{
			bash("make"),
			{Tool: "Bash", Command: "make", Description: "Build", Cwd: t.TempDir(), Grants: []model.Grant{{Allows: "make"}}},
			{Tool: "Bash", Command: "make", Fields: with("timeout", "9000")},
		},
		{bash("make all")},
		{{Tool: "Bash", Command: "make", Fields: with("dangerouslyDisableSandbox", "true")}},
		{{Tool: "Monitor", Command: "make"}},
		{{Tool: "Write", File: write("x"), Subject: "a.go"}, {Tool: "Write", File: write("x"), Subject: "/src/a.go"}},
		{{Tool: "Write", File: write("y"), Subject: "a.go"}},
		{{Tool: "Bash", Subject: "network access to a.example"}},
		{{Tool: "Bash", Subject: "network access to b.example"}},
		{{Tool: "mcp__db__set", Fields: with("timeout", "1")}},
		{{Tool: "mcp__db__set", Fields: with("timeout", "2")}},
	}
	nonce := "n"
	digestOf := func(content model.Content) string {
		nonce += "+"
		r.ask(nonce, content)
		open := r.row().Requests
		return open[len(open)-1].Digest
	}
	groupOf := map[string]int{}
	for i, group := range groups {
		for _, content := range group {
			digest := digestOf(content)
			if other, seen := groupOf[digest]; digest == "" || (seen && other != i) {
				t.Errorf("%+v has the digest %q", content, digest)
			}
			groupOf[digest] = i
		}
	}
	if len(groupOf) != len(groups) {
		t.Errorf("%d groups have these digests: %v", len(groups), groupOf)
	}
	for _, kind := range []model.Kind{model.KindQuestion, model.KindPlan, model.KindUnknown} {
		if digest := digestOf(model.Content{Kind: kind, Tool: "Ask", Text: "Well?"}); digest != "" {
			t.Errorf("a %s has the digest %q", kind, digest)
		}
	}
}

func TestAChangeToTheRulesDecidesWhatWaits(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	tests, install := r.put(asking("n1", bash("go test ./a"))), r.put(asking("n2", bash("npm install")))
	other := r.ask("n3", bash("make"))

	decided := r.add(allowTests)
	if id := r.wantEnding(tests, model.Approved, model.ActorRule); len(decided) != 1 || decided[0].Request != id {
		t.Errorf("the change returned %+v", decided)
	}
	must(t, os.WriteFile(r.home.Rules(), []byte("[[rule]]\naction = \"deny\"\ncommand = \"npm install\"\n"), 0o600))
	r.wantEnding(install, model.Denied, model.ActorRule)
	if open := r.row().Requests; len(open) != 1 || open[0].ID != other {
		t.Errorf("the open requests are %+v", open)
	}
}

func TestAWaitingRequestIsJudgedByTheDiskAsItIsNow(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	write := func(name string) model.Content {
		return model.Content{Tool: "Write", File: &model.FileChange{Path: filepath.Join(r.project, "docs", name), Body: new("new\n")}}
	}
	must(t, os.Mkdir(filepath.Join(r.project, "docs"), 0o700))
	plain := r.ask("n1", write("plain.md"))
	r.ask("n2", write("link.md"))
	must(t, os.Symlink(filepath.Join(t.TempDir(), "outside"), filepath.Join(r.project, "docs", "link.md")))

	if decided := r.add(model.Rule{Action: model.RuleAllow, Tool: "Edit"}); len(decided) != 1 || decided[0].Request != plain {
		t.Fatalf("the rule decided %+v", decided)
	}
	if detail, err := r.Requests.Detail(plain, false); err != nil || !strings.Contains(detail.Diff, "+new") {
		t.Errorf("history has %+v: %v", detail, err)
	}
}

func TestARuleForAFolderGoesByWhereTheCallRuns(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.add(model.Rule{Action: model.RuleAllow, Command: "go test", In: r.project})
	r.wantEnding(r.put(asking("n1", bash("go test"))), model.Approved, model.ActorRule)
	named, said := asking("n2", bash("go test")), asking("n3", bash("go test"))
	named.Event.Ask.Content.Cwd, said.Event.Facts.Cwd = t.TempDir(), t.TempDir()
	r.put(named)
	r.put(said)
	if open := r.row().Requests; len(open) != 2 {
		t.Errorf("the open requests are %+v", open)
	}
}

func TestABrokenFileDecidesNothingAndNamesItsLine(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	const good = "[[rule]]\naction = \"allow\"\ncommand = \"go test\"\n"
	r.add(allowTests)
	await := r.watch()
	must(t, os.WriteFile(r.home.Rules(), []byte(good+"[[rule]]\naction = allow\n"), 0o600))
	updates := await(func(u model.Update) bool { return len(u.Problems) > 0 })
	list, err := r.Rules.List(t.Context())
	must(t, err)
	if problem := updates[len(updates)-1].Problems[0]; problem.Kind != model.ProblemRules || !strings.Contains(problem.Text, list.Mistake) {
		t.Errorf("the problem is %+v", problem)
	}
	if !strings.Contains(strings.ReplaceAll(list.Mistake, r.home.Dir, ""), "5") || len(list.Rules) > 0 {
		t.Errorf("the list is %+v", list)
	}
	waiter := r.put(asking("n1", bash("go test")))
	if open := r.row().Requests; len(open) != 1 {
		t.Fatalf("the open requests are %+v", open)
	}

	must(t, os.WriteFile(r.home.Rules(), []byte(good), 0o600))
	r.wantEnding(waiter, model.Approved, model.ActorRule)
	await(func(u model.Update) bool { return len(u.Problems) == 0 })
}

func TestARuleThatIsTakenOutOfTheFileAtOnceDoesNotStayInForce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	await := r.watch()
	for range 5 { // the first may come before the file is watched
		r.add(allowTests)
		await(func(u model.Update) bool { return u.Rules.Count == 1 })
		must(t, os.Remove(r.home.Rules()))
		await(func(u model.Update) bool { return u.Rules.Count == 0 })
	}
}

func TestAWiderRuleOfHalfASaveDoesNotOutlastTheRest(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	await := r.watch()
	const half = "[[rule]]\naction = \"allow\"\ncommand = \"make\"\n"
	must(t, os.WriteFile(r.home.Rules(), []byte(half), 0o600))
	updates := await(func(u model.Update) bool { return u.Rules.Count == 1 })
	wider := updates[len(updates)-1].Rules.Revision

	must(t, os.WriteFile(r.home.Rules(), []byte(half+`in = "/src"`), 0o600))
	await(func(u model.Update) bool { return u.Rules.Count == 1 && u.Rules.Revision != wider })
	list, err := r.Rules.List(t.Context())
	if must(t, err); len(list.Rules) != 1 || list.Rules[0].In != "/src" {
		t.Errorf("the rules are %+v", list.Rules)
	}

	must(t, os.WriteFile(r.home.Rules(), []byte(half+`in = "/sr`), 0o600))
	await(func(u model.Update) bool { return u.Rules.Count == 0 && len(u.Problems) > 0 })
}

func TestHitsSurviveARestartAndHistoryCanLeaveThemOut(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.add(allowTests, denyNPM, askDeploy)
	byUser, err := r.Requests.Answer(t.Context(), r.ask("n0", bash(`echo '"actor":"rule"'`)), model.Answer{Outcome: model.Approved}, user)
	must(t, err)
	for _, command := range []string{"go test ./a && go test ./b", "npm install", "go test"} {
		r.awaitEnding(r.put(asking(command, bash(command))))
	}
	wantHits := func(tests int) {
		t.Helper()
		list, err := r.Rules.List(t.Context())
		must(t, err)
		snapshot, err := r.Rows.Snapshot(t.Context())
		must(t, err)
		last := r.history(model.HistoryFilter{Last: 1})[0].Time
		if got := list.Rules; got[0].Hits != tests || !got[0].LastUsed.Equal(last) || got[1].Hits != 1 || got[2].Hits != 0 || snapshot.Rules.AllowedToday != tests {
			t.Errorf("the rules are %+v, in sum %+v", got, snapshot.Rules)
		}
	}
	wantHits(2)
	r.Close()
	r.start()
	r.awaitEnding(r.put(asking("n9", bash("go test"))))
	wantHits(3)
	if records := r.history(model.HistoryFilter{WithoutRules: true, Last: 1}); len(records) != 1 || records[0].Request != byUser.Request {
		t.Errorf("without rules, the last is %+v", records)
	}
}

func TestASlowDiskDelaysNoRequest(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.add(allowTests)
	disk := make(chan struct{})
	r.BeforeAnalysis(func() { <-disk })
	r.SetJudgeWait(time.Millisecond)
	await := r.watch()
	tests := r.put(asking("n1", bash("go test")))
	r.put(asking("n2", bash("git push --force")))
	await(func(u model.Update) bool { return hasRequest(u) && len(u.Sessions[0].Requests) == 2 })
	for _, request := range r.row().Requests {
		if request.Digest != "" || !request.Answerable {
			t.Errorf("before its analysis, a request is %+v", request)
		}
	}
	close(disk)
	r.wantEnding(tests, model.Approved, model.ActorRule)
	await(func(u model.Update) bool {
		return hasRequest(u) && u.Sessions[0].Requests[0].Digest != "" && u.Sessions[0].Requests[0].Warnings.Any()
	})
}

func TestAnAnalysisThatFailsLeavesTheRequestToThePerson(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.add(allowTests)
	r.BeforeAnalysis(func() { panic("out of range") })
	id := r.ask("n1", bash("go test"))
	health, err := r.Status.Health()
	if must(t, err); len(health.Dropped) != 1 || !strings.Contains(health.Dropped[0].Latest, "out of range") || !r.row().Requests[0].Answerable {
		t.Errorf("the bridge counts %+v, and the row is %+v", health.Dropped, r.row())
	}
	onRow := r.row().Requests[0].Warnings
	detail, err := r.Requests.Detail(id, false)
	if must(t, err); !onRow.Any() || !slices.Equal(detail.Warnings, onRow.List()) {
		t.Errorf("the row warns of %q, and the detail of %q", onRow.List(), detail.Warnings)
	}
	_, err = r.Requests.Answer(t.Context(), id, model.Answer{Outcome: model.Denied}, user)
	must(t, err)
}

func TestOneCallFromTwoSendersIsDecidedOnce(t *testing.T) {
	t.Parallel()
	for _, order := range []string{"together", "the hook first", "guard first"} {
		t.Run(order, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.add(allowTests)
			var analyses atomic.Int32
			disk := make(chan struct{})
			r.BeforeAnalysis(func() { analyses.Add(1); <-disk })
			call := model.Call{ID: "toolu_1", Fingerprint: "go test"}
			must(t, r.Reports.Report(r.self, report("n0", model.Event{Kind: model.EventToolStart, Call: call})))
			guard, hook := asking("n1", bash("go test")), asking("n2", bash("go test"))
			guard.Route, guard.Event.Call, hook.Event.Call.Fingerprint = model.RouteGuard, call, call.Fingerprint

			switch order {
			case "together":
				r.SetJudgeWait(time.Millisecond)
				first, second := r.put(guard), r.put(hook)
				close(disk)
				r.wantEnding(first, model.Approved, model.ActorRule)
				r.wantEnding(second, model.Approved, model.ActorRule)
			case "the hook first":
				close(disk)
				r.wantEnding(r.put(hook), model.Approved, model.ActorRule)
				id := r.wantEnding(r.put(guard), model.Approved, model.ActorRule)
				_, err := r.Requests.Conclude(r.self, id, bridgeclient.Conclusion{Nonce: guard.Nonce, Receipt: model.Receipt{Delivered: true}})
				must(t, err)
			default:
				close(disk)
				r.wantEnding(r.put(guard), model.Approved, model.ActorRule)
				r.wantEnding(r.put(hook), model.AnsweredElsewhere, model.ActorAgent)
			}
			if records := r.history(model.HistoryFilter{}); len(records) != 1 || analyses.Load() != 1 {
				t.Errorf("after %d analyses, the log has %+v", analyses.Load(), records)
			}
		})
	}
}

func TestARestoredRequestIsDecidedOnceItsSenderIsBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	report := asking("n1", bash("go test"))
	r.put(report)
	report.Resumes = r.row().Requests[0].ID
	r.Close()
	r.start()
	if decided := r.add(allowTests); len(decided) > 0 {
		t.Fatalf("with nobody to hear it, a rule decided %+v", decided)
	}
	for range 2 {
		if id := r.wantEnding(r.put(report), model.Approved, model.ActorRule); id != report.Resumes {
			t.Errorf("the request became %s", id)
		}
		r.Close()
		r.start()
	}
	if records := r.history(model.HistoryFilter{}); len(records) != 1 {
		t.Errorf("the log has %+v", records)
	}
}

func TestAChangeThatIsWrongChangesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.ask("n1", bash("go test"))
	_, err := r.Rules.Change(t.Context(), model.RuleChange{Add: []model.Rule{allowTests}, Remove: []model.RuleID{denyNPM.ID()}})
	if !errors.Is(err, model.ErrNotFound) || len(r.row().Requests) != 1 {
		t.Errorf("the change gave %v, and the row is %+v", err, r.row())
	}
}
