package claude

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// decision is Claude Code's answer to a permission request, on every route.
type decision struct {
	Behavior           string             `json:"behavior"`
	UpdatedInput       json.RawMessage    `json:"updatedInput,omitempty"`
	UpdatedPermissions []permissionUpdate `json:"updatedPermissions,omitempty"`
	Message            string             `json:"message,omitempty"`
	Interrupt          bool               `json:"interrupt,omitempty"`
}

type hookReply struct {
	Output hookOutput `json:"hookSpecificOutput"`
}

type hookOutput struct {
	Event    string   `json:"hookEventName"`
	Decision decision `json:"decision"`
}

// Decision returns the answer for a stdio host or a permission tool to give, or
// nil if the ending is not a decision. An allow always echoes the input, which
// versions before 2.1.207 require on these routes.
func Decision(tool string, input, suggestions json.RawMessage, ending model.Ending) json.RawMessage {
	if !ending.Outcome.IsDecision() {
		return nil
	}
	return encode(decide(tool, input, suggestions, ending))
}

// Reply implements [agent.Adapter].
func (Adapter) Reply(call agent.HookCall, ending model.Ending) []byte {
	var payload hookPayload
	if !ending.Outcome.IsDecision() || agent.DecodeObject(call.Payload, &payload) != nil || payload.Event != permissionRequest {
		return nil
	}
	answer := decide(payload.Tool, payload.Input, payload.Suggestions, ending)
	// A plan and a question ignore an allow that has no input. For a question
	// with no answers that is what we want: it stays up in the pane.
	if payload.Tool != planTool && len(ending.Choices) == 0 && ending.EditedCommand == "" {
		answer.UpdatedInput = nil
	}
	return append(encode(hookReply{hookOutput{Event: permissionRequest, Decision: answer}}), '\n')
}

func decide(tool string, input, suggestions json.RawMessage, ending model.Ending) decision {
	if ending.Outcome == model.Denied {
		return decision{Behavior: "deny", Message: ending.DenialMessage(), Interrupt: ending.Stop}
	}
	allow := decision{Behavior: "allow", UpdatedInput: input}
	if !json.Valid(input) || string(input) == "null" {
		allow.UpdatedInput = json.RawMessage("{}")
	}
	if tool == questionTool {
		allow.UpdatedInput = withAnswers(allow.UpdatedInput, ending.Choices)
	}
	if ending.EditedCommand != "" {
		if allow.UpdatedInput = withCommand(input, ending.EditedCommand); allow.UpdatedInput == nil {
			return decision{Behavior: "deny", Message: "agenttui could not apply the approved edit to this call, so it did not run."}
		}
	}
	for i, offer := range offers(suggestions) {
		if slices.Contains(ending.Grants, i) {
			allow.UpdatedPermissions = append(allow.UpdatedPermissions, offer.update)
		}
	}
	return allow
}

// withAnswers sets a question's answers to what was chosen. Any answers or
// notes that came with the input are dropped: the model wrote those, not the user.
func withAnswers(input json.RawMessage, choices [][]string) json.RawMessage {
	args, isObject := readArguments("", input)
	if !isObject {
		return input
	}
	answers := map[string]string{}
	for i, question := range describe(questionTool, input).Questions {
		if i < len(choices) && len(choices[i]) > 0 {
			answers[question.Text] = strings.Join(choices[i], ", ")
		}
	}
	delete(args.members, "annotations")
	args.members["answers"] = encode(answers)
	return encode(args.members)
}
