package stream

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/model"
)

// TaskID names a subagent that works in the background.
type TaskID string

// System is a notice from the CLI about itself.
type System struct {
	Session model.SessionID
	// BeginsTurn marks the first line of a turn, which also gives Facts.
	BeginsTurn bool
	Facts      model.Facts
	// Started and Finished name a task that can ask after its turn has ended.
	Started, Finished TaskID
}

// DecodeSystem reads a line of [TypeSystem].
func DecodeSystem(line []byte) System {
	var wire struct {
		Subtype  string          `json:"subtype"`
		Session  model.SessionID `json:"session_id"`
		Cwd      string          `json:"cwd"`
		Mode     string          `json:"permissionMode"`
		Task     TaskID          `json:"task_id"`
		TaskType string          `json:"task_type"`
		Patch    struct {
			Status string `json:"status"`
		} `json:"patch"`
	}
	if !decode(line, &wire) {
		return System{}
	}
	system := System{Session: wire.Session}
	switch wire.Subtype {
	case "init":
		system.BeginsTurn, system.Facts = true, model.Facts{Cwd: wire.Cwd, Mode: wire.Mode}
	case "task_started":
		// A background shell never asks, and may never end.
		if wire.TaskType == "local_agent" || wire.TaskType == "local_workflow" {
			system.Started = wire.Task
		}
	case "task_notification":
		system.Finished = wire.Task
	case "task_updated":
		if slices.Contains([]string{"completed", "failed", "stopped", "killed"}, wire.Patch.Status) {
			system.Finished = wire.Task
		}
	}
	return system
}

// DecodeResult reads a line of [TypeResult], which ends a turn.
func DecodeResult(line []byte) model.Event {
	var wire struct {
		Subtype string   `json:"subtype"`
		IsError bool     `json:"is_error"`
		Result  string   `json:"result"`
		Errors  []string `json:"errors"`
	}
	decode(line, &wire)
	if wire.IsError || strings.HasPrefix(wire.Subtype, "error") {
		cause := strings.ReplaceAll(wire.Subtype, "_", " ")
		return model.Event{Kind: model.EventFailed, Text: agent.Failure(cmp.Or(wire.Result, strings.Join(wire.Errors, "\n"), cause))}.WithinLimits()
	}
	return model.Event{Kind: model.EventDone, Text: wire.Result}.WithinLimits()
}

// DecodePrompt reads a host's line of [TypeUser].
func DecodePrompt(line []byte) model.Event {
	words, typed := claude.TypedPrompt(promptText(line))
	return model.Event{Kind: model.EventPrompt, Text: agent.Clip(words), Injected: !typed}
}

func promptText(line []byte) string {
	var wire struct {
		Message struct {
			Content json.RawMessage `json:"content"`
		} `json:"message"`
	}
	var text string
	if !decode(line, &wire) || json.Unmarshal(wire.Message.Content, &text) == nil {
		return text
	}
	var blocks []struct {
		Text string `json:"text"`
	}
	decode(wire.Message.Content, &blocks)
	for _, block := range blocks {
		text = cmp.Or(block.Text, text) // an editor puts its context first, and the person's words last
	}
	return text
}
