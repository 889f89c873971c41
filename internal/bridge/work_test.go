package bridge_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/model"
)

func (r *rig) wantConversation(want ...string) {
	r.t.Helper()
	page, err := r.Work().Conversation(r.t.Context(), billing, model.ConversationQuery{})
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
	_, err := r.Answer(r.t.Context(), r.row().Requests[0].ID, model.Answer{Outcome: outcome}, by)
	must(r.t, err)
}

func TestWhatHooksAndGuardBothReportIsInTheConversationOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	fromBoth := func(event model.Event) {
		for _, route := range []model.Route{model.RouteHook, model.RouteGuard} {
			both := report(string(route)+string(event.Kind), event)
			both.Route = route
			must(t, r.Report(r.self, both))
		}
	}
	fromBoth(model.Event{Kind: model.EventPrompt, Text: "ship it"})
	call := model.Call{ID: "t1", Summary: "Bash: make"}
	must(t, r.Report(r.self, report("start", model.Event{Kind: model.EventToolStart, Call: call})))
	ask := asking("ask", model.Content{Tool: "Bash", Command: "make"})
	ask.Event.Call = call
	_, err := r.Ask(r.self, ask)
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
		must(t, r.ReportState(r.self, bridge.StateReport{AgentState: bridgeclient.AgentState{AgentID: billing.ID, RequestID: requestID}, Event: event}))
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
	working("Read: log")
	post("", model.Event{Kind: model.EventDone, Text: "Built."})
	r.wantConversation("Bash: make (ran) approved by user", "Bash: make deploy (error) denied by script", "Read: log () ", "Built.")
}
