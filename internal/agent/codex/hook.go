package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// payload is what a hook reads. A tool's output is never decoded.
type payload struct {
	Event      string          `json:"hook_event_name"`
	Session    model.SessionID `json:"session_id"`
	Transcript string          `json:"transcript_path"`
	Cwd        string          `json:"cwd"`
	Mode       string          `json:"permission_mode"`
	AgentID    string          `json:"agent_id"`
	AgentType  string          `json:"agent_type"`

	toolCall

	Source      string `json:"source"`
	Prompt      string `json:"prompt"`
	LastMessage string `json:"last_assistant_message"`

	drift agent.Drift
}

func decode(call agent.HookCall) (payload, error) {
	var p payload
	err := agent.DecodeObject(call.Payload, &p)
	if err == nil && (p.Session == "" || isMemoryWorker(p.Cwd)) {
		err = agent.ErrNoSession
	}
	return p, err
}

// isMemoryWorker reports whether a folder is where Codex tidies its own notes,
// in a session that would otherwise take the row of the person's.
func isMemoryWorker(cwd string) bool {
	return strings.HasSuffix(cwd, "/.codex/memories") || strings.HasSuffix(cwd, "/.codex/memories_v2")
}

// Decode implements [agent.Adapter].
func (a Adapter) Decode(call agent.HookCall) (model.Event, agent.Drift, error) {
	p, err := decode(call)
	if err != nil {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read Codex's hook payload: %w", err)
	}
	event := p.event()
	event.Session = model.SessionKey{Agent: a.Name(), ID: p.Session}
	if event.Ask != nil {
		event.Ask.Payload, event.Ask.Content.Cwd = call.Payload, agent.CallFolder(p.Cwd, p.namedFolder())
	}
	// A subagent's mode and rollout are its own, and the end of its turn is not the session's.
	switch {
	case p.AgentID != "":
		event.Subagent = model.Subagent{ID: p.AgentID, Type: p.AgentType}
	case p.isFromReviewer():
		event.Facts = model.Facts{Cwd: p.Cwd}
	default:
		event.Facts = model.Facts{Cwd: p.Cwd, Mode: p.Mode, Transcript: p.Transcript}
	}
	return event, p.drift, nil
}

// isFromReviewer reports whether the hook is that of a thread which Codex starts for
// /review, or to judge a request. It has the session's id and no agent_id, so only
// the id in its rollout's name tells it apart.
func (p *payload) isFromReviewer() bool {
	const shortest = len("rollout-2006-01-02T15-04-05-00000000-0000-0000-0000-000000000000.jsonl")
	name := filepath.Base(p.Transcript)
	return strings.HasPrefix(name, "rollout-") && len(name) >= shortest && !strings.Contains(name, string(p.Session))
}

// signOfLife is for a payload that changes no state.
var signOfLife = model.Event{Kind: model.EventInfo}

func (p *payload) event() model.Event {
	switch p.Event {
	case "SessionStart", "UserPromptSubmit", "Stop", "Interrupt", "SessionEnd":
		if p.AgentID != "" {
			return signOfLife // it is a subagent that begins or ends, and not the session
		}
		return p.turnEvent()
	case "PreToolUse":
		return p.toolStart()
	case permissionRequest:
		p.noteDrift(&p.drift)
		// Codex opens its permission prompt only once the hook has returned.
		return model.Event{Kind: model.EventAsk, Call: p.call(), Ask: &model.Ask{Content: p.content(), Prompt: model.PromptHidden}}
	case "PostToolUse":
		return model.Event{Kind: model.EventToolEnd, Call: p.call(), Result: model.ResultRan}
	case "SubagentStop":
		return model.Event{Kind: model.EventSubagentDone}
	case "SubagentStart", "PreCompact", "PostCompact":
	default:
		p.drift.Note(model.DriftEvent, cmp.Or(p.Event, "(no name)"))
	}
	return signOfLife
}

// turnEvent is for the events that begin or end a session, or a turn of its main thread.
func (p *payload) turnEvent() model.Event {
	switch p.Event {
	case "SessionStart":
		p.expect("source", p.Source, "startup", "resume", "clear", "compact", "fork")
		if p.Source == "compact" {
			return signOfLife // the turn goes on after a compaction
		}
		return model.Event{Kind: model.EventStart}
	case "UserPromptSubmit":
		p.expect("permission_mode", p.Mode, "default", "acceptEdits", "plan", "dontAsk", "bypassPermissions")
		if p.isFromReviewer() || agent.IsFromScript(p.Prompt) {
			return model.Event{Kind: model.EventPrompt, Injected: true}
		}
		return model.Event{Kind: model.EventPrompt, Text: agent.Clip(typedWords(p.Prompt))}
	case "Stop":
		return model.Event{Kind: model.EventDone, Text: p.LastMessage}
	case "Interrupt":
		return model.Event{Kind: model.EventInterrupted}
	default:
		return model.Event{Kind: model.EventEnd}
	}
}

func (p *payload) expect(field, value string, known ...string) {
	if !slices.Contains(known, value) {
		p.drift.NoteValue(model.DriftEvent, p.Event+" "+field, value)
	}
}

func (p *payload) toolStart() model.Event {
	p.noteDrift(&p.drift)
	event := model.Event{Kind: model.EventToolStart, Call: p.call()}
	switch {
	case p.AgentID != "": // Codex drops a subagent's question without asking it
	case p.Tool == questionTool:
		// It may drop this one too, and no hook says so. With no id, the question ends at the next call.
		event.Call.ID = ""
		event.Ask = &model.Ask{Content: p.content(), Prompt: model.PromptOnly}
	case p.Tool == asyncQuestionTool:
		event.Ask = &model.Ask{Content: p.content(), Prompt: model.PromptOnly, Async: true}
	}
	return event
}
