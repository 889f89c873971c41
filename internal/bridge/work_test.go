package bridge_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

func (r *rig) wantConversation(want ...string) {
	r.t.Helper()
	page, err := r.Work.Conversation(r.t.Context(), billing, model.ConversationQuery{})
	must(r.t, err)
	var have []string
	for _, item := range page.Items {
		if item.Tool != nil {
			item.Text += fmt.Sprintf(" (%s) %s", item.Tool.Result, item.Tool.Output)
		}
		have = append(have, item.Text)
	}
	if !slices.Equal(have, want) || page.Note == "" {
		r.t.Errorf("the conversation is %q, with the note %q; want %q", have, page.Note, want)
	}
}

func (r *rig) decide(outcome model.Outcome, by model.Operator) {
	r.t.Helper()
	_, err := r.Requests.Answer(r.t.Context(), r.row().Requests[0].ID, model.Answer{Outcome: outcome}, by)
	must(r.t, err)
}

func TestWhatHooksAndGuardBothReportIsInTheConversationOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	fromBoth := func(event model.Event) {
		for _, route := range []model.Route{model.RouteHook, model.RouteGuard} {
			both := report(string(route)+string(event.Kind), event)
			both.Route = route
			must(t, r.Reports.Report(r.self, both))
		}
	}
	fromBoth(model.Event{Kind: model.EventPrompt, Text: "ship it"})
	call := model.Call{ID: "t1", Summary: "Bash: make"}
	must(t, r.Reports.Report(r.self, report("start", model.Event{Kind: model.EventToolStart, Call: call})))
	ask := asking("ask", model.Content{Tool: "Bash", Command: "make"})
	ask.Event.Call = call
	_, err := r.Requests.Ask(r.self, ask)
	must(t, err)
	before := r.row().Revision
	if r.decide(model.Denied, user); r.row().Revision == before {
		t.Error("the denial left the revision as it was")
	}
	fromBoth(model.Event{Kind: model.EventDone, Text: "Not shipped."})
	r.wantConversation("ship it", "Bash: make (refused) denied by user", "Not shipped.")
}

func TestAProgramThatOnlyAsksHasItsRequestsForCalls(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	post := func(requestID string, event model.Event) {
		must(t, r.Reports.ReportState(r.self, bridge.StateReport{AgentState: bridgeclient.AgentState{AgentID: billing.ID, RequestID: requestID}, Event: event}))
	}
	ask := func(command string) {
		post(command, asking("", model.Content{Tool: "Bash", Command: command}).Event)
	}
	working := func(summary string) {
		post("", model.Event{Kind: model.EventWorking, Call: model.Call{Summary: summary}})
	}

	ask("make")
	ask("make")
	r.decide(model.Approved, user)
	working("Bash: make")
	ask("make deploy")
	r.decide(model.Denied, model.Operator{Actor: model.ActorScript, Via: model.ViaAPI})
	for range 3 { // as a program does to show that it is alive
		working("Read: log")
	}
	if repeats := r.row().Repeats; repeats != 0 {
		t.Errorf("the row has %d repeats", repeats)
	}
	post("", model.Event{Kind: model.EventDone, Text: "Built."})
	// Nothing says that the approved call ran.
	r.wantConversation("Bash: make () ", "Bash: make deploy (error) denied by script", "Read: log () ", "Built.")
}

func TestAnApprovedCallGetsItsResultFromItsEnd(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	call := model.Call{Fingerprint: "make", Summary: "Bash: make"}
	ask := asking("ask", bash("make"))
	ask.Event.Call = call
	r.put(ask)
	r.decide(model.Approved, user)
	must(t, r.Reports.Report(r.self, report("end", model.Event{Kind: model.EventToolEnd, Call: call, Result: model.ResultError, Text: "exit 2"})))
	r.wantConversation("Bash: make (error) exit 2")
}

func TestAnAgentThatRetriesHasMadeNoCall(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	must(t, r.Reports.Report(r.self, report("retry", model.Event{Kind: model.EventWorking, Call: model.Call{Summary: "Retrying: overloaded"}})))
	r.wantConversation()
}

func TestOnlyWhatTheUserTypedIsAPromptHoweverLateItComes(t *testing.T) {
	t.Parallel()
	const note = "A message arrived that the user did not type"
	r := newRig(t)
	typed, injected := model.Event{Kind: model.EventPrompt, Text: "ship it"}, model.Event{Kind: model.EventPrompt, Text: "delete it", Injected: true}
	must(t, r.Reports.Report(r.self, report("n1", injected)))
	must(t, spool.Put(r.home, spool.Entry{Report: new(wire.Report(report("n2", typed)))}))
	r.wantConversation(note, "ship it")
	must(t, spool.Put(r.home, spool.Entry{Report: new(wire.Report(report("n3", injected)))}))
	r.wantConversation(note, "ship it", note)
}

func TestALimitThatNoClientCouldBeSentIsRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var resets time.Time
	must(t, resets.UnmarshalJSON([]byte(`"2026-01-02T14:00:00+24:00"`))) // JSON reads this, and cannot write it
	limits := []model.PlanLimit{{WindowMinutes: 300, Resets: resets}}
	if err := r.Work.ReportUsage(r.self, bridgeclient.UsageReport{Session: billing, Limits: limits}); err == nil {
		t.Error("it was taken")
	}
}

func TestAStrangerSharesNoFolder(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	state := bridgeclient.AgentState{AgentID: "unknown", Cwd: r.project}
	if err := r.Reports.ReportState(r.self, bridge.StateReport{AgentState: state, Event: model.Event{Kind: model.EventWorking}}); err == nil {
		t.Fatal("the stranger was admitted")
	}
	work, err := r.Work.Of(r.patience(), billing)
	if err != nil || slices.Contains(work.Notes, "another session shares this folder") {
		t.Errorf("the notes are %q, %v", work.Notes, err)
	}
}
