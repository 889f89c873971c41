package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestAnACPRowWaitsForAsLongAsOnlyItsEditorCanAnswer(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	acp := s.ACP("billing")
	acp.Prompt("one", "billing", "ship it")
	question := func(id int) {
		acp.AgentSays(fmt.Sprintf(`{"id":%d,"method":"elicitation/create","params":{"sessionId":"one","message":"Question %[1]d"}}`, id))
	}
	question(1)
	question(2)
	acp.EditorSays(`{"id":1,"result":{"action":"accept"}}`)
	wantACPRow(s, "one", model.StateWaiting, "Answer in its editor: Question 2")
	acp.Updates("one", "tool_call", `"toolCallId":"p","kind":"execute","rawInput":{"command":"make docs"}`)
	acp.Updates("one", "session_info_update", `"title":"Shipping"`)
	s.WantRow("that still waits", func(row model.Session) bool { return row.Topic == "Shipping" && row.State == model.StateWaiting })
	acp.AgentSays(`{"method":"$/cancel_request","params":{"requestId":2}}`)
	wantACPRow(s, "one", model.StateWorking, "Shell: make docs")

	acp.Asks("one", 3, `"kind":"execute","rawInput":{"command":"make build"}`)
	request := wantACPRow(s, "one", model.StateApproval, "Shell: make build").Requests[0]
	acp.Updates("one", "tool_call_update", `"toolCallId":"t3","rawInput":{"command":"make deploy"}`)
	wantACPRow(s, "one", model.StateWaiting, "Answer in its editor: its request has changed")
	s.MustFail("withdrawn", "agenttui", "approve", string(request.ID))
	acp.EditorSays(`{"id":3,"result":{"outcome":{"outcome":"selected","optionId":"no"}}}`)
}

func TestTwoACPAgentsWithOneSessionIDHaveARowEach(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing, shop := s.ACP("billing"), s.ACP("shop")
	billing.Prompt("s1", "billing", "ship it")
	wantACPRow(s, "s1", model.StateWorking, "ship it")
	s.Must("agenttui", "rules", "add", "allow", "make deploy", "--session", "s1")
	shop.Prompt("s1", "shop", "round once")
	shop.Asks("s1", 1, `"kind":"execute","rawInput":{"command":"make deploy"}`)
	row := s.WantRow("of its own", func(row model.Session) bool { return row.Title == "shop" && row.State == model.StateApproval })
	shop.EditorSays(`{"id":1,"result":{"outcome":{"outcome":"selected","optionId":"no"}}}`)

	s.WantRow("that can be interrupted", func(now model.Session) bool {
		return now.ID == row.ID && now.State == model.StateWorking && now.Cannot.Interrupt == ""
	})
	s.Must("agenttui", "interrupt", string(row.ID))
	shop.WantHeard(`"method":"session/cancel","params":{"sessionId":"s1"}`)
	if wantACPRow(s, "s1", model.StateWorking, "ship it"); strings.Contains(billing.Heard(), "session/cancel") {
		t.Errorf("the other agent has heard:\n%s", billing.Heard())
	}
}

func TestACPRowsAreRightAfterALongTimeWithNoBridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	acp := s.ACP("billing")
	acp.Prompt("one", "billing", "ship it")
	acp.Prompt("two", "shop", "round once")
	wantACPRow(s, "two", model.StateWorking, "round once")
	s.Must("agenttui", "bridge", "stop")

	acp.AgentSays(`{"id":"one","result":{"stopReason":"end_turn"}}`)
	acp.EditorSays(`{"id":9,"method":"session/close","params":{"sessionId":"two"}}`)
	acp.AgentSays(`{"id":9,"result":{}}`)
	time.Sleep(bridgeclient.ResumeWindow + 2*time.Second) // the time itself is the condition
	s.StartBridge()
	s.WantRows("of one finished session", func(rows []model.Session) bool { return len(rows) == 1 && rows[0].State == model.StateDone })
}

func TestAnACPAgentGetsOneResponseFromAnUntidyEditor(t *testing.T) {
	t.Parallel()
	s := readyWithRules(t, buildAndInstallRules)
	acp := s.ACP("billing")
	acp.Prompt("one", "billing", "ship it")
	acp.Asks("one", 1, `"kind":"execute","rawInput":{"command":"make build"}`)
	acp.WantHeard(`"id":1,"result":{"outcome"`)

	// It never answers the request that a rule did, then leaves out a result, and last a line break.
	acp.AgentSays(`{"id":1,"method":"fs/read_text_file","params":{"sessionId":"one"}}`)
	acp.EditorSays(`{"id":1,"result":{"content":"text"}}`)
	acp.AgentSays(`{"id":2,"method":"fs/write_text_file","params":{"sessionId":"one"}}`)
	acp.EditorSays(`{"id":2}`)
	acp.Asks("one", 3, `"kind":"execute","rawInput":{"command":"make docs"}`)
	acp.Editor.Send(`{"id":3,"result":{"outcome":{"outcome":"selected","optionId":"yes"}}}`)
	acp.Editor.CloseInput()
	acp.Editor.WantEnd("exit status 0")
	if heard := acp.Heard(); strings.Count(heard, `"id":1,`) != 2 || strings.Count(heard, `"id":2`) != 1 || strings.Count(heard, `"id":3`) != 1 {
		t.Errorf("the agent has heard:\n%s", heard)
	}
}
