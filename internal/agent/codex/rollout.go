package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// stopVetoed begins what the model is told when a hook makes the turn go on after a Stop.
const stopVetoed = "<hook_prompt"

// These are the known kinds of line, and of two of their payloads, that say nothing about a row.
var (
	quietLines = []string{
		"session_meta", "turn_context", "world_state", "token_usage_record", "inter_agent_communication", "inter_agent_communication_metadata",
	}
	quietEvents = []string{
		"user_message", "agent_message", "agent_reasoning", "agent_reasoning_raw_content", "entered_review_mode", "context_compacted",
		"patch_apply_end", "exec_command_end", "mcp_tool_call_end", "web_search_end", "image_generation_end", "sub_agent_activity",
		"thread_goal_updated", "thread_name_updated", "thread_rolled_back", "thread_settings_applied",
	}
	quietItems = []string{
		"agent_message", "reasoning", "function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output",
		"local_shell_call", "tool_search_call", "tool_search_output", "web_search_call", "image_generation_call", "compaction", "context_compaction",
	}
)

// rolloutLine is one entry of a rollout, which is Codex's transcript.
type rolloutLine struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Payload   struct {
		Type    string `json:"type"`
		Version string `json:"cli_version"`

		Role    string `json:"role"`
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`

		LastMessage string          `json:"last_agent_message"`
		Error       json.RawMessage `json:"error"`
		Info        struct {
			// Last is one call to the model, which is given the whole context. The total beside it is cumulative.
			Last struct {
				Tokens int `json:"total_tokens"`
			} `json:"last_token_usage"`
		} `json:"info"`

		// A review's result is in the payload of a legacy rollout, and in the item of a paginated one.
		Review *review `json:"review_output"`
		Item   struct {
			Review *review `json:"review_output"`
		} `json:"item"`
	} `json:"payload"`

	drift agent.Drift
}

type review struct {
	Explanation string `json:"overall_explanation"`
	Findings    []struct {
		Title string `json:"title"`
	} `json:"findings"`
}

// DecodeTranscript implements [agent.TranscriptDecoder].
func (Adapter) DecodeTranscript(data []byte) ([]model.Event, agent.Drift) {
	var line rolloutLine
	if agent.DecodeObject(data, &line) != nil {
		line.drift.Note(model.DriftTranscript, "not a JSON object")
		return nil, line.drift
	}
	line.drift.Version = line.Payload.Version
	event := line.event()
	if event.Kind == "" {
		return nil, line.drift
	}
	event.At, _ = time.Parse(time.RFC3339Nano, line.Timestamp)
	return []model.Event{event}, line.drift
}

// event returns an event of no kind for a line that says nothing about a row.
func (l *rolloutLine) event() model.Event {
	switch l.Type {
	case "event_msg":
		return l.turnEvent()
	case "response_item":
		return l.itemEvent()
	case "compacted":
		// The line does not say what is left, and no figure is better than the old one.
		return model.Event{Kind: model.EventInfo, Facts: model.Facts{ContextTokens: -1}}
	default:
		l.expect("type", l.Type, quietLines)
		return model.Event{}
	}
}

func (l *rolloutLine) expect(field, value string, known []string) {
	if !slices.Contains(known, value) {
		l.drift.Note(model.DriftTranscript, field+"="+value)
	}
}

func (l *rolloutLine) itemEvent() model.Event {
	switch item := &l.Payload; {
	case item.Type != "message":
		l.expect("response_item type", item.Type, quietItems)
	case item.Role == "user" && len(item.Content) > 0 && strings.HasPrefix(item.Content[0].Text, stopVetoed):
		return model.Event{Kind: model.EventWorking}
	}
	return model.Event{}
}

func (l *rolloutLine) turnEvent() model.Event {
	switch l.Payload.Type {
	case "task_started": // a turn that Codex begins by itself, as towards a goal, has no prompt
		return model.Event{Kind: model.EventWorking}
	case "task_complete":
		return l.turnEnd()
	case "turn_aborted":
		return model.Event{Kind: model.EventInterrupted}
	case "exited_review_mode", "item_completed":
		// A review that was cut short has no result, and the end of its turn says why.
		if result := cmp.Or(l.Payload.Review, l.Payload.Item.Review); result != nil {
			return model.Event{Kind: model.EventDone, Text: result.text()}
		}
	case "token_count":
		if tokens := l.Payload.Info.Last.Tokens; tokens > 0 {
			return model.Event{Kind: model.EventInfo, Facts: model.Facts{ContextTokens: tokens}}
		}
	default:
		l.expect("event_msg type", l.Payload.Type, quietEvents)
	}
	return model.Event{}
}

// turnEnd matters for a turn that fired no Stop. One with no last message, such as /compact, leaves nothing to read.
func (l *rolloutLine) turnEnd() model.Event {
	if failure := l.Payload.Error; failure != nil && string(failure) != "null" {
		if cause, ok := causeOf(failure); ok {
			return model.Event{Kind: model.EventFailed, Text: cause}
		}
		l.drift.Note(model.DriftTranscript, "task_complete (error of another shape)")
	} else if l.Payload.LastMessage != "" {
		return model.Event{Kind: model.EventDone, Text: l.Payload.LastMessage}
	}
	return model.Event{Kind: model.EventAtPrompt}
}

// causeOf puts a turn's error into words, and reports whether it is of a known shape.
func causeOf(failure json.RawMessage) (cause string, ok bool) {
	var parts struct {
		Message string `json:"message"`
		// Kind is a name, or an object whose one key is the name.
		Kind json.RawMessage `json:"codex_error_info"`
	}
	if agent.DecodeObject(failure, &parts) != nil {
		_ = json.Unmarshal(failure, &parts.Message) // anything but a string leaves it empty
	}
	var kind string
	var detailed map[string]json.RawMessage
	if json.Unmarshal(parts.Kind, &kind) != nil && json.Unmarshal(parts.Kind, &detailed) == nil {
		kind = strings.Join(slices.Sorted(maps.Keys(detailed)), ", ")
	}
	return cmp.Or(agent.Failure(parts.Message), strings.ReplaceAll(kind, "_", " ")), parts.Message != "" || kind != ""
}

func (r *review) text() string {
	lines := []string{r.Explanation}
	for _, finding := range r.Findings {
		lines = append(lines, "- "+finding.Title)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
