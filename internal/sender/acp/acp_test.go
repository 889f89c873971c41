package acp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sender/fakebridge"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// The agent is a shell that joins its input and output to two pipes of the test.
func TestMain(m *testing.M) {
	fakebridge.Main(m, func(folder home.Home) int {
		status, err := Run([]string{"sh", "-c", "cat <&3 4>&- & exec cat >&4"}, Options{Home: folder, Agent: "goose"})
		if err != nil {
			return 1
		}
		return status
	})
}

// proxied is a real proxy process. The test speaks for the editor and for the agent.
type proxied struct {
	t             *testing.T
	bridge        *fakebridge.Bridge
	editor, agent *fakebridge.Peer
}

// start returns a proxy whose session "s" is in a turn.
func start(t *testing.T) proxied {
	t.Helper()
	t.Parallel()
	bridge := fakebridge.Start(t)
	agent, agentSays, agentHears := fakebridge.NewPeer(t)
	editor, _ := bridge.StartSender(agentSays, agentHears)
	p := proxied{t: t, bridge: bridge, editor: editor, agent: agent}
	p.editorSays(`{"id":1,"method":"session/new","params":{"cwd":"/code","mcpServers":[{"env":[{"name":"KEY","value":"hunter2"}]}]}}`)
	p.agentSays(`{"id":1,"result":{"sessionId":"s"}}`)
	p.editorSays(`{"id":2,"method":"session/prompt","params":{"sessionId":"s","prompt":[{"type":"text","text":"build it"}]}}`)
	p.wantEvent(model.EventStart)
	p.wantEvent(model.EventPrompt)
	return p
}

func (p proxied) editorSays(line string) {
	p.t.Helper()
	p.editor.Send(line)
	p.agent.Want(line)
}

func (p proxied) agentSays(line string) {
	p.t.Helper()
	p.agent.Send(line)
	p.editor.Want(line)
}

func (p proxied) updates(session, update string) {
	p.t.Helper()
	p.agentSays(`{"method":"session/update","params":{"sessionId":"` + session + `","update":{` + update + `}}}`)
}

// wantEvent checks the kind of the very next report.
func (p proxied) wantEvent(kind model.EventKind) model.Event {
	p.t.Helper()
	report := fakebridge.Next(p.t, p.bridge.Reports)
	if encoded, _ := json.Marshal(report); report.Event.Kind != kind || strings.Contains(string(encoded), "hunter2") {
		p.t.Fatalf("got %s, want %s and no secret", encoded, kind)
	}
	return report.Event
}

func askLine(id int) string {
	return fmt.Sprintf(`{"id":%d,"method":"session/request_permission","params":{"sessionId":"s","toolCall":{"toolCallId":"t"},`+
		`"options":[{"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"}]}}`, id)
}

func answerLine(id int, option string) string {
	return fmt.Sprintf(`{"id":%d,"result":{"outcome":{"outcome":"selected","optionId":%q}}}`, id, option)
}

// ask has the agent ask, and waits until both the editor and the bridge have the request.
func (p proxied) ask(id int) bridgeclient.Report {
	p.t.Helper()
	p.agentSays(askLine(id))
	return p.bridge.NextRequest()
}

var approved = model.Ending{Outcome: model.Approved, Actor: model.ActorUser}

func TestARequestIsMergedOverItsOwnCallOnly(t *testing.T) {
	p := start(t)
	p.updates("s", `"sessionUpdate":"tool_call","toolCallId":"t","kind":"execute","rawInput":{}`)
	p.updates("s", `"sessionUpdate":"tool_call_update","toolCallId":"t","rawInput":{"command":"make"}`)
	if call := p.wantEvent(model.EventToolStart).Call; call.Summary != "Shell: make" {
		t.Errorf("the call is %+v", call)
	}
	if content := p.ask(7).Event.Ask.Content; content.Command != "make" || content.Cwd != "/code" {
		t.Errorf("the request is %+v", content)
	}
	p.updates("s", `"sessionUpdate":"tool_call","toolCallId":"t","kind":"execute","title":"Something else"`)
	if content := p.ask(8).Event.Ask.Content; content.Command != "" {
		t.Errorf("a new call with the same id is %+v", content)
	}
}

func TestALoadedHistoryIsNoWork(t *testing.T) {
	p := start(t)
	for _, session := range []string{"old", "s"} {
		p.editorSays(`{"id":3,"method":"session/load","params":{"sessionId":"` + session + `","cwd":"/past"}}`)
		p.updates(session, `"sessionUpdate":"tool_call","toolCallId":"t","title":"Long ago"`)
		p.updates(session, `"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Long ago"}`)
		p.agentSays(`{"id":3,"result":null}`)
		if event := p.wantEvent(model.EventStart); string(event.Session.ID) != session || event.Facts.Cwd != "/past" {
			t.Errorf("got %+v", event)
		}
	}
	p.agentSays(`{"id":2,"result":{"stopReason":"end_turn"}}`)
	if event := p.wantEvent(model.EventDone); event.Text != "" {
		t.Errorf("got %+v", event)
	}
}

func TestALateAnswerIsNotTakenForThatOfANewRequestWithTheSameID(t *testing.T) {
	p := start(t)
	p.bridge.End(p.ask(7).Resumes, approved)
	p.editor.Want(`"$/cancel_request"`, `"requestId":7`)
	p.agent.Want(`"optionId":"yes"`)
	p.ask(7)
	p.editor.Send(answerLine(7, "yes"))
	p.editorSays(answerLine(7, "no"))
}

func TestWhatNobodyDecidedHereIsLeftToTheEditor(t *testing.T) {
	p := start(t)
	for id, outcome := range []model.Outcome{model.Expired, model.Quarantined, model.HandedBack} {
		p.bridge.End(p.ask(id).Resumes, model.Ending{Outcome: outcome})
		p.editorSays(answerLine(id, "no"))
	}
}

func TestOnlyTheUsersInterruptCancelsAnOpenRequest(t *testing.T) {
	p := start(t)
	for id, tc := range []struct {
		by   model.Actor
		want string
	}{{model.ActorUser, `"outcome":"cancelled"`}, {model.ActorScript, `"error":{"code":-32800,"message":"The turn was interrupted by a script`}} {
		p.ask(id)
		p.bridge.Interrupts <- bridgeclient.InterruptOrder{Session: "s", Actor: tc.by}
		p.agent.Want(`"session/cancel"`, `"sessionId":"s"`)
		p.editor.Want(`"$/cancel_request"`)
		p.agent.Want(tc.want)
	}
}

func TestADenialThatStopsAlsoEndsTheTurn(t *testing.T) {
	p := start(t)
	p.bridge.End(p.ask(7).Resumes, model.Ending{Outcome: model.Denied, Actor: model.ActorUser, Stop: true})
	p.agent.Want(`"optionId":"no"`)
	p.agent.Want(`"session/cancel"`)
}

func TestAStalledBridgeStopsNeitherSideAndHearsOfTheTurnsEndThoughCallsFollow(t *testing.T) {
	p := start(t)
	p.ask(7)
	wake := p.bridge.Stall()
	p.editorSays(answerLine(7, "yes"))
	p.agentSays(`{"id":2,"result":{"stopReason":"end_turn"}}`)
	p.editorSays(`{"id":3,"method":"session/prompt","params":{"sessionId":"s"}}`)
	p.agentSays(`{"id":3,"error":{"message":"no quota"}}`)
	p.editorSays(`{"id":4,"method":"session/prompt","params":{"sessionId":"s"}}`)
	for call := range 300 { // more than can wait for a bridge
		p.updates("s", fmt.Sprintf(`"sessionUpdate":"tool_call","toolCallId":"%d"`, call))
	}
	wake()
	for fakebridge.Next(t, p.bridge.Reports).Event.Kind != model.EventFailed {
		continue
	}
}
