package mcp

import (
	"context"
	"os"
	"testing"

	"github.com/agenttui/agenttui/internal/sender/fakebridge"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) {
	fakebridge.Main(m, func(folder home.Home) int {
		if Serve(context.Background(), Options{Home: folder, Session: "s-1", Warnings: os.Stderr}) != nil {
			return 1
		}
		return 0
	})
}

const toolCall = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"approve","arguments":{"tool_name":"Bash","input":{"command":"make"}}}}`

// start returns the client's end of a real server process that has been greeted.
func start(t *testing.T) (*fakebridge.Bridge, *fakebridge.Peer) {
	t.Helper()
	t.Parallel()
	bridge := fakebridge.Start(t)
	client, _ := bridge.StartSender()
	client.Send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	client.Want(`"id":1`, "agenttui")
	client.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return bridge, client
}

func wantReceipt(t *testing.T, bridge *fakebridge.Bridge, want model.Receipt) {
	t.Helper()
	if got := fakebridge.Next(t, bridge.Receipts); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestADecisionIsReturnedAndThenConfirmed(t *testing.T) {
	bridge, client := start(t)
	client.Send(toolCall)
	report := bridge.NextRequest()
	if report.Route != model.RouteMCP || report.Event.Session.ID != "s-1" || report.Event.Ask.Content.Command != "make" {
		t.Errorf("got %+v", report)
	}
	bridge.End(report.Resumes, model.Ending{Outcome: model.Approved})
	client.Want(`\"behavior\":\"allow\"`)
	wantReceipt(t, bridge, model.Receipt{Delivered: true})
}

func TestEveryOtherEndingIsAnErrorAndNoDenial(t *testing.T) {
	t.Parallel()
	for _, outcome := range model.Outcomes() {
		if outcome.IsDecision() {
			continue
		}
		t.Run(string(outcome), func(t *testing.T) {
			bridge, client := start(t)
			client.Send(toolCall)
			bridge.End(bridge.NextRequest().Resumes, model.Ending{Outcome: outcome})
			client.Want(`"isError":true`, `"text":"permission request failed: `)
		})
	}
}

func TestWithNoBridgeTheCallFails(t *testing.T) {
	bridge, client := start(t)
	bridge.Kill()
	client.Send(toolCall)
	client.Want(`"isError":true`, "permission request failed: transport closed")
}

func TestARefusalGivesItsReason(t *testing.T) {
	bridge, client := start(t)
	bridge.Refuse("no known agent")
	client.Send(toolCall)
	client.Want(`"isError":true`, "permission request failed: no known agent")
}

func TestACancelledCallIsWithdrawn(t *testing.T) {
	bridge, client := start(t)
	client.Send(toolCall)
	bridge.NextRequest()
	client.Send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	wantReceipt(t, bridge, model.Receipt{Outcome: model.Withdrawn})
}

func TestACallCancelledAsTheClientLeavesIsWithdrawn(t *testing.T) {
	bridge, client := start(t)
	client.Send(toolCall)
	bridge.NextRequest()
	client.Send(cancellation("2"))
	client.HangUp()
	wantReceipt(t, bridge, model.Receipt{Outcome: model.Withdrawn})
}

func TestTheServerAnswersOtherCallsWhileTheBridgeIsStalled(t *testing.T) {
	bridge, client := start(t)
	wake := bridge.Stall()
	client.Send(toolCall)
	client.Send(`{"jsonrpc":"2.0","id":3,"method":"tools/list"}`)
	client.Want(`"id":3`, "approve")
	wake()
	bridge.End(bridge.NextRequest().Resumes, model.Ending{Outcome: model.Denied, Actor: model.ActorUser})
	client.Want(`"id":2`, `\"behavior\":\"deny\"`)
}
