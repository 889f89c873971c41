package e2e_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func wantMCPReply(t *testing.T, reply <-chan scene.Reply, want scene.Reply) {
	t.Helper()
	if have := <-reply; have != want {
		t.Fatalf("the tool gave %+v, want %+v", have, want)
	}
}

func mcpFailure(cause string) scene.Reply {
	return scene.Reply{Text: "permission request failed: " + cause, Failed: true}
}

func TestMCPOffersOneToolWithNoOutputSchema(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	agent := s.Headless("billing")
	list, err := agent.Client.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 1 || list.Tools[0].Name != "approve" || list.Tools[0].OutputSchema != nil {
		t.Fatalf("have %+v, %v", list, err)
	}
	reply := scene.ReplyOf(agent.Client.CallTool(t.Context(), &mcp.CallToolParams{Name: "approve", Arguments: map[string]int{"tool_name": 7}}))
	if !reply.Failed || !strings.Contains(reply.Text, "tool_name") {
		t.Errorf("bad arguments gave %+v", reply)
	}
	agent.CloseInput()
	agent.WantEnd("exit status 0")
}

func TestMCPDeliversDecisions(t *testing.T) {
	t.Parallel()
	s := scene.New(t) // the tool starts the bridge
	agent := s.Headless("billing")
	build, clean := agent.Ask(t.Context(), "make"), agent.Ask(t.Context(), "make clean")
	s.Eventually(func() error { return scene.Unless(agent.Progress.Load() > 2, "want progress while the calls wait") })
	if row := wantRowState(s, model.StateApproval); row.ID != agent.ID || row.PID != agent.PID || row.Title != "billing" {
		t.Errorf("the row is not that of session %s in process %d: %+v", agent.ID, agent.PID, row)
	}

	s.WantAsked("make clean").Deny("--reason", "keep the cache").WantDelivered()
	wantMCPReply(t, clean, scene.Reply{Text: `{"behavior":"deny","message":"Denied by a script through agenttui: keep the cache"}`})
	record := s.WantAsked("make").Approve().WantDelivered().WantOutcome(model.Approved, model.ActorScript)
	wantMCPReply(t, build, scene.Reply{Text: `{"behavior":"allow","updatedInput":{"command":"make"}}`})
	if record.Route != model.RouteMCP || record.ToolUseID == "" {
		t.Errorf("want the mcp route and a tool-use id, have %+v", record)
	}
}

func TestMCPReportsUndecidedEndingsAsErrors(t *testing.T) {
	t.Parallel()
	for outcome, ending := range undecidedEndings {
		t.Run(string(outcome), func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t, fmt.Sprintf("request_timeout = %q", ending.timeout))
			reply := s.Headless("billing").Ask(t.Context(), "make")
			ending.end(s, anyRow(s))
			wantMCPReply(t, reply, mcpFailure(ending.failure))
			s.WantRecord(string(outcome), func(r model.Record) bool { return r.Outcome == outcome && r.Route == model.RouteMCP && !r.Delivered })
		})
	}
}

func TestMCPReportsALostBridge(t *testing.T) {
	t.Parallel()
	s, bridge := bridged(t)
	agent := s.Headless("billing")
	reply := agent.Ask(t.Context(), "make")
	call := s.WantAsked("make")
	bridge.Kill()
	wantMCPReply(t, reply, mcpFailure("transport closed"))
	call.WantOutcome(model.TransportLost, model.ActorBridge)

	// The next call starts a bridge, and outlasts the restart of that one.
	reply = agent.Ask(t.Context(), "make test")
	call = s.WantAsked("make test")
	s.Bridge().Kill()
	s.StartBridge()
	call.Approve().WantDelivered()
	wantMCPReply(t, reply, scene.Reply{Text: `{"behavior":"allow","updatedInput":{"command":"make test"}}`})
}

func TestMCPRequestEndsByItsTrueCause(t *testing.T) {
	t.Parallel()
	for outcome, test := range map[model.Outcome]struct {
		actor model.Actor
		cause func(agent *scene.Headless, cancel func())
	}{
		model.Withdrawn:     {model.ActorAgent, func(_ *scene.Headless, cancel func()) { cancel() }},
		model.TransportLost: {model.ActorBridge, func(agent *scene.Headless, _ func()) { agent.Child.Kill() }},
		model.Orphaned:      {model.ActorReaper, func(agent *scene.Headless, _ func()) { agent.Kill() }},
	} {
		t.Run(string(outcome), func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t, `orphan_after = "1s"`)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			agent := s.Headless("billing")
			reply := agent.Ask(ctx, "make")
			call := s.WantAsked("make")
			test.cause(agent, cancel)
			call.WantOutcome(outcome, test.actor)
			if have := <-reply; have.Err == nil {
				t.Errorf("the tool gave %+v", have)
			}
		})
	}
}

func TestMCPFailsAnOversizeRequestAndGoesOn(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	agent := s.Headless("billing")
	// With the race detector, decoding this can outlast the patience of Ask.
	arguments := map[string]any{"tool_name": "Bash", "input": map[string]string{"command": strings.Repeat("x", model.MaxReportBytes)}}
	reply := scene.ReplyOf(agent.Client.CallTool(t.Context(), &mcp.CallToolParams{Name: "approve", Arguments: arguments}))
	if reply != mcpFailure("no prompt to hand it back to") {
		t.Fatalf("the tool gave %+v", reply)
	}
	s.WantRecord("a request handed back", func(r model.Record) bool { return r.Outcome == model.HandedBack && r.Route == model.RouteMCP })
	agent.Ask(t.Context(), "make")
	s.WantAsked("make")
}

func TestMCPSaysWhyTheBridgeRefusedIt(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	host := s.Host("billing", scene.Hosting{Argv: []string{"agenttui", "mcp"}}) // which is no agent
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: host.Conn, Writer: host.Conn}, nil)
	if err != nil {
		t.Fatal(err)
	}
	reply := scene.ReplyOf(client.CallTool(t.Context(), &mcp.CallToolParams{Name: "approve", Arguments: map[string]string{"tool_name": "Bash"}}))
	if !reply.Failed || !strings.Contains(reply.Text, "permission request failed: the sender does not run under a known agent") {
		t.Errorf("the tool gave %+v", reply)
	}
	s.WantSection(model.SectionAttention)
	if records := s.Log(); len(records) != 0 {
		t.Errorf("a request that was refused is in the history: %+v", records)
	}
}
