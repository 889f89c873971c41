package api

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/model"
)

var stateEvents = map[bridgeclient.StateEvent]model.EventKind{
	bridgeclient.StateApprovalRequest: model.EventAsk,
	bridgeclient.StateWorking:         model.EventWorking,
	bridgeclient.StateDone:            model.EventDone,
	bridgeclient.StateEnded:           model.EventEnd,
}

// envelopeKeys tell a message about a request from the arguments of one.
var envelopeKeys = []string{"session_id", "sessionId", "hook_event_name", "transcript_path", "tool_input", "prompt_b64", "agent_id", "request_id", "jsonrpc"}

func checkState(state bridgeclient.AgentState) error {
	switch {
	case state.Event == "":
		return bridge.Refuse(bridgeclient.CodeBadRequest, "event is missing: it is approval_request, working, done or ended")
	case state.Event == bridgeclient.StateApprovalRequest && state.RequestID == "":
		return bridge.Refuse(bridgeclient.CodeBadRequest, "an approval_request needs a request_id")
	case len(state.RequestID) > model.MaxSessionIDLength:
		return bridge.Refuse(bridgeclient.CodeBadRequest, "request_id is over the limit of %d bytes", model.MaxSessionIDLength)
	default:
		return nil
	}
}

func stateEvent(state bridgeclient.AgentState, payload []byte) model.Event {
	event := model.Event{Kind: cmp.Or(stateEvents[state.Event], model.EventInfo), Facts: model.Facts{Cwd: state.Cwd, Branch: state.Branch}}
	prompt, readable := decodePrompt(state.PromptB64)
	content := stateContent(state.Tool, prompt, readable)
	switch {
	case event.Kind == model.EventAsk:
		event.Ask = &model.Ask{Content: content, Prompt: model.PromptShown, Payload: payload}
		if content.Kind == model.KindUnknown && readable && prompt != "" {
			event.Ask.Payload = withDecodedPrompt(payload, prompt)
		}
	case event.Kind == model.EventWorking && content.Kind != model.KindUnknown:
		event.Call.Summary = content.Summary()
	case readable:
		event.Text = prompt
	}
	return event
}

// withDecodedPrompt adds the prompt in the clear, as base64 under "Show details" tells a person nothing.
func withDecodedPrompt(payload []byte, prompt string) []byte {
	decoded := []byte(prompt)
	if !json.Valid(decoded) || model.IsTooDeep(decoded) {
		decoded, _ = json.Marshal(prompt) // a string always encodes
	}
	body := bytes.TrimSuffix(bytes.TrimSpace(payload), []byte("}"))
	if combined := slices.Concat(body, []byte(`,"prompt (decoded)":`), decoded, []byte("}")); len(combined) <= model.MaxReportBytes && !model.IsTooDeep(combined) {
		return combined
	}
	return payload
}

func decodePrompt(encoded string) (prompt string, readable bool) {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	return string(decoded), err == nil && utf8.Valid(decoded)
}

func stateContent(tool, prompt string, readable bool) model.Content {
	content := model.Content{Tool: strings.TrimSpace(tool)}
	switch {
	case !readable:
		content.Kind = model.KindUnknown
	case slices.Contains([]string{"bash", "shell", "sh"}, strings.ToLower(content.Tool)):
		content.Command = prompt
	case isArguments(prompt):
		content.Fields = agent.Fields([]byte(prompt))
	default:
		content.Text = prompt
	}
	return content.Readable()
}

func isArguments(prompt string) bool {
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(prompt), &object) != nil || len(object) == 0 || model.IsTooDeep([]byte(prompt)) {
		return false
	}
	return !slices.ContainsFunc(envelopeKeys, func(key string) bool { return object[key] != nil })
}
