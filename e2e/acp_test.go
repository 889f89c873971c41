package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const acpExamples = "github.com/coder/acp-go-sdk/example/"

// sdkPair runs the SDK's client in a pane, with the proxy before the SDK's agent, up to the
// request for permission. It returns the client's pane, and the file with all that the agent is sent.
func sdkPair(t *testing.T, s *scene.Scene) (client *scene.Pane, sent string) {
	t.Helper()
	s.Need("tee")
	sent = filepath.Join(s.Dir, "sent.jsonl")
	client = s.Tmux().Session("editor", 120, 50, "billing",
		"sh", "-c", `"$@"; sleep 600`, "sh", // or the client's death would hang up on the proxy
		scene.Build(t, acpExamples+"client"),
		"agenttui", "acp", "--agent", "example", "--", "sh", "-c", `tee "$0" | "$1"`, sent, scene.Build(t, acpExamples+"agent"))
	s.WantRow("that waits for the editor", func(row model.Session) bool {
		return row.State == model.StateWaiting && strings.HasPrefix(row.Summary, "Answer in its editor: Which database host")
	})
	client.WantText("Database host").Enter("db1").WantText("Choose an option")
	s.WantRow("that asks", func(row model.Session) bool { return row.State == model.StateApproval })
	return client, sent
}

func TestTheSDKsAgentIsApprovedFromTheDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	client, sent := sdkPair(t, s)

	s.Dashboard(120, 40).WantText("Edit: config.json", "db1", "outside the project").Decide("a").WantText("again to approve").Decide("a")
	client.WantText("successfully updated the configuration")
	s.WantRecord("of the user's approval", func(r model.Record) bool {
		return r.Outcome == model.Approved && r.Actor == model.ActorUser && r.Delivered && r.Route == model.RouteACP && r.Agent == "example"
	})
	if got := s.ReadFile(sent); strings.Count(got, `"optionId":"allow"`) != 1 {
		t.Errorf("the agent was sent:\n%s", got)
	}
}

func TestTheSDKsAgentGetsAnErrorWhenItsClientIsKilled(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	_, sent := sdkPair(t, s)
	agent := s.Process(s.Ls().Sessions[0].PID)
	above := slices.Collect(proc.Ancestry(agent.PID)) // itself, the proxy, and the client

	s.Process(above[2].PID).Kill()
	s.WantRecord("of a lost editor", func(r model.Record) bool { return r.Outcome == model.TransportLost && r.Host == model.HostLost })
	agent.WantGone()
	got := s.ReadFile(sent)
	if strings.Count(got, `"error":{"code":-32603,"message":"permission request failed: transport closed"}`) != 1 || strings.Contains(got, "cancelled") {
		t.Errorf("the agent was sent:\n%s", got)
	}
}

func wantACPRow(s *scene.Scene, id model.SessionID, state model.State, summary string) model.Session {
	return s.WantRow(fmt.Sprintf("%s, %s, with %q", id, state, summary), func(row model.Session) bool {
		return row.ID == id && row.State == state && row.Summary == summary
	})
}

func TestEachACPSessionHasARowWithItsWork(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.WriteFile(filepath.Join(s.Project("shop"), "total.go"), "package shop\nround(each)\n")
	acp := s.ACP("billing")
	acp.Prompt("one", "billing", "ship it")
	acp.Prompt("two", "shop", "round once")
	acp.Updates("one", "agent_message_chunk", `"content":{"type":"text","text":"First I will build."}`)
	acp.Updates("one", "plan", `"entries":[{"content":"Read","status":"completed"},{"content":"Build","status":"in_progress"}]`)
	acp.Updates("one", "usage_update", `"used":53000,"size":200000,"cost":{"amount":0.25,"currency":"USD"}`)
	acp.Updates("one", "tool_call", `"toolCallId":"t","kind":"execute","title":"Build","rawInput":{"command":"make"}`)
	row := wantACPRow(s, "one", model.StateWorking, "Shell: make")
	if row.Title != "billing" || row.ContextTokens != 53000 || row.Usage == nil || row.Usage.CostUSD != 0.25 || row.Tasks == nil || *row.Tasks != (model.Progress{Done: 1, Total: 2}) {
		t.Errorf("the row is %+v", row)
	}
	s.MustFail("only in its editor", "agenttui", "send", "one", "hello")
	s.MustFail("hosts other sessions", "agenttui", "end", "one")

	acp.Asks("two", 1, `"kind":"edit","content":[{"type":"diff","path":"total.go","oldText":"each","newText":"sum"}]`)
	s.Dashboard(120, 40).WantText("Edit: total.go", "round(each)", "round(sum)").Decide("d")
	acp.WantHeard(`"id":1,"result":{"outcome":{"outcome":"selected","optionId":"no"}}`)

	acp.Updates("one", "agent_message_chunk", `"content":{"type":"text","text":"It is "}`)
	acp.Updates("one", "agent_message_chunk", `"content":{"type":"text","text":"built."}`)
	acp.AgentSays(`{"id":"one","result":{"stopReason":"end_turn"}}`)
	wantACPRow(s, "one", model.StateDone, "Done: It is built.")
	acp.EditorSays(`{"id":9,"method":"session/close","params":{"sessionId":"one"}}`)
	acp.AgentSays(`{"id":9,"result":{}}`)
	s.WantOnly("two")
}

func TestRulesJudgeWhatAnACPCallGivesAndTheAgentGetsOneResponse(t *testing.T) {
	t.Parallel()
	s := readyWithRules(t, buildAndInstallRules)
	acp := s.ACP("billing")
	acp.Prompt("one", "billing", "ship it")
	acp.Asks("one", 1, `"kind":"execute","rawInput":{"command":"make build"}`)
	acp.WantHeard(`"id":1,"result":{"outcome":{"outcome":"selected","optionId":"yes"}}`)
	acp.Editor.WantReceived(`"method":"$/cancel_request","params":{"requestId":1}`)
	acp.Editor.Send(`{"id":1,"result":{"outcome":{"outcome":"selected","optionId":"no"}}}` + "\n")

	// A title is enough to deny by, and not to allow by.
	acp.Asks("one", 2, `"kind":"execute","title":"npm install"`)
	acp.WantHeard(`"id":2,"error":{"code":-32603,"message":"` + deniedByRule)
	acp.Asks("one", 3, `"kind":"execute","title":"make build"`)
	s.Must("agenttui", "deny", string(wantACPRow(s, "one", model.StateApproval, "Shell: make build").Requests[0].ID))
	acp.WantHeard(`"id":3,"error":{"code":-32603,"message":"Denied by a script`)

	s.Must("agenttui", "quarantine", "one")
	acp.Asks("one", 4, `"kind":"execute","rawInput":{"command":"make build"}`)
	s.WantRecord("the quarantine", func(record model.Record) bool { return record.Outcome == model.Quarantined })
	acp.Editor.Send(`{"id":4,"result":{"outcome":{"outcome":"selected","optionId":"no"}}}` + "\n")
	acp.WantHeard(`"id":4,"result":{"outcome":{"outcome":"selected","optionId":"no"}}`)
	if heard := acp.Heard(); strings.Count(heard, `"id":1,`) != 1 {
		t.Errorf("the agent has heard:\n%s", heard)
	}
}

func TestAnACPSessionIsInterruptedThroughItsProxyAfterARestartToo(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	acp := s.ACP("billing")
	acp.Prompt("one", "billing", "ship it")
	acp.Prompt("two", "shop", "round once")
	wantACPRow(s, "two", model.StateWorking, "round once")
	s.Must("agenttui", "bridge", "stop")
	s.StartBridge()
	s.WantRow("that can be interrupted", func(row model.Session) bool { return row.ID == "two" && row.Cannot.Interrupt == "" })

	s.Must("agenttui", "interrupt", "two")
	acp.WantHeard(`"method":"session/cancel","params":{"sessionId":"two"}`)
	acp.AgentSays(`{"id":"two","result":{"stopReason":"cancelled"}}`)
	wantACPRow(s, "two", model.StateIdle, "round once")
	wantACPRow(s, "one", model.StateWorking, "ship it")
	s.WantRecord("of the interrupt", func(r model.Record) bool { return r.Outcome == model.Interrupted && r.Session == "two" })
}

func TestWithNoBridgeTheACPProxyPassesEverythingAndAddsNothing(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Setenv("AGENTTUI_HOME", os.DevNull) // where no bridge can start
	acp := s.ACP("billing")
	acp.Prompt("one", "billing", "ship it")
	for _, line := range []string{"Loaded credentials.", `{"id":1,"method":"session/request_permission"`, "\x00\xff", `[{"id":1}]`} {
		acp.AgentSays(line)
		acp.EditorSays(line)
	}
	acp.Asks("one", 1, `"kind":"execute","rawInput":{"command":"make"}`)
	acp.EditorSays(`{"id":1,"result":{"outcome":{"outcome":"selected","optionId":"always"}}}`)
	acp.AgentSays(`{"id":"one","result":{"stopReason":"end_turn"}}`)
	acp.Editor.CloseInput()
	acp.Editor.WantEnd("exit status 0")
	if both := acp.Heard() + acp.Editor.Received(); strings.Contains(both, "jsonrpc") { // only the proxy's own lines have that
		t.Errorf("the two sides got:\n%s", both)
	}
}

func TestAnAgentWithHooksBelowTheACPProxyHasOneRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	acp := s.ACP("billing", "claude >/dev/null &")
	s.AwaitClaude("billing").Prompt("ship it").Ran("make", "ok")
	acp.Prompt("one", "billing", "ship it")
	other := s.Claude("shop").Prompt("round once")
	other.WantState(model.StateWorking)
	s.WantOnly("one", other.ID())
}

func TestTheACPProxyNamesAnAgentThatItCannotFind(t *testing.T) {
	t.Parallel()
	scene.New(t).MustFail("no-such-agent", "agenttui", "acp", "--", "no-such-agent")
}
