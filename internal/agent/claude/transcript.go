package claude

import (
	"bytes"
	"cmp"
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

const (
	permissionFailure = "Tool permission request failed"
	// syntheticModel marks a reply that Claude Code wrote itself, or kept of one that was interrupted.
	syntheticModel = "<synthetic>"
	// stopVetoed begins what the model is told when a hook, or /goal, makes the turn go on after a Stop.
	stopVetoed = "Stop hook feedback:"
)

// lineTypes are the known kinds of line. Most are bookkeeping, and say nothing about a row.
var lineTypes = []string{
	"user", "assistant", "system", "attachment", "ai-title", "custom-title", "last-prompt", "permission-mode",
	"agent-color", "agent-name", "agent-setting", "continued-in", "file-history-snapshot", "mode", "pr-link", "progress",
	"queue-operation", "summary", "tag", "worktree-state",
}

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
	APIError  bool            `json:"isApiErrorMessage"`
	Origin    origin          `json:"origin"`
	Source    string          `json:"promptSource"`
	// Plan is set on the prompt that Claude Code writes when a plan is to be carried out in a new context.
	Plan string `json:"planContent"`

	Subtype    string `json:"subtype"`
	Compaction struct {
		TokensBefore int `json:"preTokens"`
		TokensAfter  int `json:"postTokens"`
	} `json:"compactMetadata"`
	// Attachment may be all that there is of a message typed in mid-turn.
	Attachment struct {
		Type   string `json:"type"`
		Mode   string `json:"commandMode"`
		Prompt blocks `json:"prompt"`
		Meta   bool   `json:"isMeta"`
		Origin origin `json:"origin"`
	} `json:"attachment"`

	AITitle     string `json:"aiTitle"`
	CustomTitle string `json:"customTitle"`
	LastPrompt  string `json:"lastPrompt"`
	Mode        string `json:"permissionMode"`

	DenialKind string `json:"toolDenialKind"`
	Decision   struct {
		Source string `json:"source"`
	} `json:"permissionDecision"`

	Message struct {
		ID      string `json:"id"`
		Model   string `json:"model"`
		Content blocks `json:"content"`
		Usage   usage  `json:"usage"`
	} `json:"message"`
}

// origin says who sent a message. Older versions leave it out.
type origin struct {
	Kind string `json:"kind"`
}

func (o origin) isProgram() bool { return o.Kind != "" && o.Kind != "human" }

// isFromProgram reports whether a line says that its message is not a person's.
func (l *transcriptLine) isFromProgram() bool {
	return l.Origin.isProgram() || l.Attachment.Origin.isProgram() || l.Source == "system"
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
	if !slices.Contains(lineTypes, line.Type) {
		drift.Note(model.DriftTranscript, "type="+line.Type)
		return nil, drift
	}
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
		case strings.HasPrefix(block.Text, stopVetoed) && !line.Sidechain:
			events = append(events, model.Event{Kind: model.EventWorking, At: line.at()})
		}
	}
	return append(events, line.replyEvents()...), drift
}

// replyEvents returns a turn's failure, and names the calls that the model makes,
// since the result of one that is blocked does not say what it was.
func (l *transcriptLine) replyEvents() (events []model.Event) {
	if l.Type != "assistant" {
		return nil
	}
	for _, block := range l.Message.Content {
		switch {
		case block.Type == "tool_use" && block.ID != "":
			call := model.Call{ID: block.ID, Summary: describe(block.Tool, block.Input).Summary()}
			events = append(events, model.Event{Kind: model.EventInfo, At: l.at(), Call: call})
		case l.APIError && !l.Sidechain:
			return []model.Event{{Kind: model.EventFailed, At: l.at(), Text: agent.Failure(block.Text)}}
		}
	}
	return events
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
		LastPrompt: agent.Clip(cmp.Or(l.prompt(), typedPrompt(l.LastPrompt))), Mode: l.Mode,
	}
	switch {
	case l.Type == "assistant" && l.Message.Model != syntheticModel:
		facts.ContextTokens = l.Message.Usage.context()
	case l.Type == "system" && l.Subtype == "compact_boundary":
		// Old versions do not say what is left, and no figure is better than the old one.
		facts.ContextTokens = cmp.Or(l.Compaction.TokensAfter, -1)
	}
	return facts
}

// prompt returns what the person typed, if the line has any such thing. Most lines of type user do not.
func (l *transcriptLine) prompt() (typed string) {
	if l.Meta || l.Summary || l.Attachment.Meta || l.Plan != "" || l.isFromProgram() {
		return ""
	}
	written := l.userBlocks()
	if l.Attachment.Type == "queued_command" && l.Attachment.Mode == "prompt" {
		written = l.Attachment.Prompt
	}
	for _, block := range written {
		if block.Type == "tool_result" {
			break
		}
		if !slices.Contains(interruptMarkers, block.Text) && !strings.HasPrefix(block.Text, stopVetoed) {
			typed = cmp.Or(typedPrompt(block.Text), typed)
		}
	}
	return typed
}

func (l *transcriptLine) toolEnd(result block) model.Event {
	event := model.Event{
		Kind: model.EventToolEnd, At: l.at(),
		Call:     model.Call{ID: result.ToolUseID},
		Subagent: model.Subagent{ID: l.AgentID},
		Result:   model.ResultRan,
		InPane:   strings.HasPrefix(l.Decision.Source, "user_"),
	}
	switch {
	case l.isBlocked():
		event.Result, event.Text, event.InPane = model.ResultBlocked, blockReason(result.resultText()), false
	case l.refuses(result):
		event.Result = model.ResultRefused
	case result.IsError:
		event.Result = model.ResultError
	}
	return event
}

// isBlocked reports whether it was auto mode that turned the line's call down.
func (l *transcriptLine) isBlocked() bool { return strings.HasPrefix(l.DenialKind, "automode-") }

// refuses reports whether a block is a refusal put in the user's name, by its
// words or by the marks beside it. Neither proves that a person refused.
func (l *transcriptLine) refuses(result block) bool {
	if result.Type != "tool_result" || !result.IsError || l.isBlocked() {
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
