package claude

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// refusalOpenings begin the results in which Claude Code tells the model that
// the user refused. Notes get appended, so only the opening is matched.
var refusalOpenings = []string{
	"The user doesn't want to proceed with this tool use.",
	"The user doesn't want to take this action right now.",
	"Permission for this tool use was denied. The tool use was rejected",
}

var interruptMarkers = []string{"[Request interrupted by user]", "[Request interrupted by user for tool use]"}

const permissionFailure = "Tool permission request failed"

// transcriptLine is one entry of a transcript.
type transcriptLine struct {
	Type      string          `json:"type"`
	Session   model.SessionID `json:"sessionId"`
	Timestamp string          `json:"timestamp"`
	Version   string          `json:"version"`
	Sidechain bool            `json:"isSidechain"`
	AgentID   string          `json:"agentId"`
	Meta      bool            `json:"isMeta"`
	Summary   bool            `json:"isCompactSummary"`

	AITitle     string `json:"aiTitle"`
	CustomTitle string `json:"customTitle"`
	LastPrompt  string `json:"lastPrompt"`
	Mode        string `json:"permissionMode"`

	DenialKind string `json:"toolDenialKind"`
	Decision   struct {
		Source string `json:"source"`
	} `json:"permissionDecision"`

	Message struct {
		Model   string `json:"model"`
		Content blocks `json:"content"`
		Usage   struct {
			Input         int `json:"input_tokens"`
			CacheCreation int `json:"cache_creation_input_tokens"`
			CacheRead     int `json:"cache_read_input_tokens"`
		} `json:"usage"`
	} `json:"message"`
}

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ToolUseID model.ToolUseID `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	Content   json.RawMessage `json:"content"`
}

// blocks is a message's content, which is written as a list or as one string.
type blocks []block

// UnmarshalJSON keeps the blocks that have any use, one at a time, so that a list
// of anything else costs no memory. An error would end the decoding of the line.
func (b *blocks) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	first, _ := decoder.Token()
	if text, ok := first.(string); ok {
		*b = blocks{{Type: "text", Text: text}}
	}
	for first == json.Delim('[') && decoder.More() {
		var next block
		_ = decoder.Decode(&next) // the line is well formed, so only a type can be wrong
		if next.Text != "" || next.Type == "tool_result" {
			*b = append(*b, next)
		}
	}
	return nil
}

// resultText returns how a tool's result begins.
func (b block) resultText() string {
	var content blocks
	if json.Unmarshal(b.Content, &content) != nil || len(content) == 0 {
		return ""
	}
	return content[0].Text
}

// DecodeTranscript implements [agent.TranscriptDecoder].
func (Adapter) DecodeTranscript(data []byte) ([]model.Event, agent.Drift) {
	var line transcriptLine
	var drift agent.Drift
	if agent.DecodeObject(data, &line) != nil {
		drift.Note(model.DriftTranscript, "not a JSON object")
		return nil, drift
	}
	drift.Version = line.Version
	var events []model.Event
	if facts := line.facts(); facts != (model.Facts{}) {
		events = append(events, model.Event{Kind: model.EventInfo, At: line.at(), Facts: facts})
	}
	for _, block := range line.userBlocks() {
		switch {
		case block.Type == "tool_result" && block.ToolUseID != "":
			events = append(events, line.toolEnd(block))
		case slices.Contains(interruptMarkers, block.Text) && !line.Sidechain:
			events = append(events, model.Event{Kind: model.EventInterrupted, At: line.at()})
		}
	}
	return events, drift
}

func (l *transcriptLine) at() time.Time {
	at, _ := time.Parse(time.RFC3339Nano, l.Timestamp)
	return at
}

func (l *transcriptLine) userBlocks() blocks {
	if l.Type != "user" {
		return nil
	}
	return l.Message.Content
}

func (l *transcriptLine) facts() model.Facts {
	if l.Sidechain {
		return model.Facts{}
	}
	facts := model.Facts{
		Name: agent.Clip(l.CustomTitle), AutoName: agent.Clip(l.AITitle),
		LastPrompt: agent.Clip(typedPrompt(l.LastPrompt)), Mode: l.Mode,
	}
	if usage := l.Message.Usage; l.Type == "assistant" && l.Message.Model != "<synthetic>" {
		// Each reply states the whole context that it was given, so nothing is summed over lines.
		facts.ContextTokens = max(0, usage.Input+usage.CacheCreation+usage.CacheRead)
	}
	for _, block := range l.userBlocks() {
		if block.Type == "tool_result" || l.Meta || l.Summary {
			break
		}
		if prompt := typedPrompt(block.Text); prompt != "" && !slices.Contains(interruptMarkers, prompt) {
			facts.LastPrompt = agent.Clip(prompt)
		}
	}
	return facts
}

func (l *transcriptLine) toolEnd(result block) model.Event {
	event := model.Event{
		Kind: model.EventToolEnd, At: l.at(),
		Call:     model.Call{ID: result.ToolUseID},
		Subagent: model.Subagent{ID: l.AgentID},
		Result:   model.ResultRan,
		InPane:   strings.HasPrefix(l.Decision.Source, "user_"),
	}
	if l.refuses(result) {
		event.Result = model.ResultRefused
	} else if result.IsError {
		event.Result = model.ResultError
	}
	return event
}

// refuses reports whether a block is a refusal put in the user's name, by its
// words or by the marks beside it. Neither proves that a person refused.
func (l *transcriptLine) refuses(result block) bool {
	if result.Type != "tool_result" || !result.IsError {
		return false
	}
	text := strings.Replace(result.resultText(), "’", "'", 1) // no opening has more than one
	if slices.ContainsFunc(refusalOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) }) {
		return true
	}
	marked := l.DenialKind == "user-rejected" || l.Decision.Source == "user_reject"
	return marked && !strings.HasPrefix(text, permissionFailure)
}

// Refusal is a tool call that a transcript says the user refused.
type Refusal struct {
	Session   model.SessionID
	ToolUseID model.ToolUseID
}

// Refusals returns the refusals in one line of a transcript. It reports false
// for a line that is torn, or is not a transcript's.
func Refusals(data []byte) (refusals []Refusal, isEntry bool) {
	if !bytes.Contains(data, []byte("is_error")) {
		// Most lines have no tool's error, and need no more than this.
		var entry struct {
			Type string `json:"type"`
		}
		return nil, agent.DecodeObject(data, &entry) == nil && entry.Type != ""
	}
	var line transcriptLine
	if agent.DecodeObject(data, &line) != nil || line.Type == "" {
		return nil, false
	}
	for _, block := range line.userBlocks() {
		if line.refuses(block) {
			refusals = append(refusals, Refusal{Session: line.Session, ToolUseID: block.ToolUseID})
		}
	}
	return refusals, true
}
