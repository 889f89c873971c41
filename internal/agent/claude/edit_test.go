package claude

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

func TestAnEditChangesTheCommandAndNoOtherByte(t *testing.T) {
	t.Parallel()
	edited := model.Ending{Outcome: model.Approved, EditedCommand: "a <b &&\n\t\"c\""}
	const command = `"a <b &&\n\t\"c\""`
	for input, want := range map[string]string{
		`{"command":"make"}`: `{"command":` + command + `}`,
		`{"z":1.50e3,"command":"make","new":{"command":"kept"},"a":"\u00e9\ud800<","n":12345678901234567890}`: `{"z":1.50e3,"command":` + command +
			`,"new":{"command":"kept"},"a":"\u00e9\ud800<","n":12345678901234567890}`,
		`{ "command" :  "one" , "Command":"kept","comm\u0061nd":"two" }`: `{"command":` + command + `,"Command":"kept","comm\u0061nd":` + command + `}`,
	} {
		want = `{"behavior":"allow","updatedInput":` + want + `}`
		if have := Decision("Bash", json.RawMessage(input), nil, edited); string(have) != want {
			t.Errorf("the decision is %s, want %s", have, want)
		}
		payload := `{"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":` + input + `}`
		if have := (Adapter{}).Reply(agent.HookCall{Payload: []byte(payload)}, edited); !strings.Contains(string(have), want) {
			t.Errorf("the hook prints %s, want %s", have, want)
		}
	}
}

func TestAnEditThatCannotBeAppliedAllowsNothing(t *testing.T) {
	t.Parallel()
	for _, input := range []string{``, `null`, `["command","make"]`, `{"file_path":"a"}`, `{"command":`} {
		var have decision
		err := json.Unmarshal(Decision("Bash", json.RawMessage(input), nil, model.Ending{Outcome: model.Approved, EditedCommand: "ls"}), &have)
		if err != nil || have.Behavior != "deny" {
			t.Errorf("for %q the decision is %+v, %v", input, have, err)
		}
		if content, _ := DescribeAsk("Bash", json.RawMessage(input), nil); (Adapter{}).TakesEdit(content) {
			t.Errorf("%q is said to take an edit", input)
		}
	}
}

func TestACapturedRequestTakesAnEdit(t *testing.T) {
	t.Parallel()
	call := agent.HookCall{Payload: readCapture(t, "hooks/permission-request.json")}
	event, _, err := Adapter{}.Decode(call)
	if err != nil || !(Adapter{}).TakesEdit(event.Ask.Content) {
		t.Fatalf("have %+v, %v", event, err)
	}
	reply := Adapter{}.Reply(call, model.Ending{Outcome: model.Approved, EditedCommand: "true"})
	want := `"updatedInput":{"command":"true","description":` + string(encode(event.Ask.Content.Description)) + `}`
	if !bytes.Contains(reply, []byte(want)) {
		t.Errorf("the hook prints %s, want %s", reply, want)
	}
}
