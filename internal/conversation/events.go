package conversation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// Add takes an event, and reports whether the conversation changed.
func (l *Log) Add(event model.Event) bool {
	before := l.revision
	event.Subagent.ID, event.Call.ID = name(event.Subagent.ID), model.ToolUseID(name(string(event.Call.ID)))
	switch event.Kind {
	case model.EventToolStart:
		if event.Call.ID == "" || l.callWithID(event.Call.ID) == nil {
			l.startCall(event)
		}
	case model.EventToolEnd:
		l.endCall(event)
	case model.EventSubagentDone:
		l.endSubagents(event.Subagent.ID)
	default:
		if event.Subagent.ID == "" {
			l.addTurnEvent(event)
		}
	}
	return l.revision != before
}

func (l *Log) addTurnEvent(event model.Event) {
	switch event.Kind {
	case model.EventPrompt:
		l.activity.startTurn()
		if event.Injected {
			l.say(event, model.ItemNote, "A message arrived that the user did not type")
		} else {
			l.say(event, model.ItemPrompt, event.Text)
		}
	case model.EventDone:
		if !event.Background {
			l.endSubagents("")
		}
		l.say(event, model.ItemReply, agent.Words(event.Text))
	case model.EventFailed:
		l.say(event, model.ItemError, cmp.Or(agent.Failure(event.Text), "The turn failed"))
	case model.EventInterrupted:
		l.say(event, model.ItemNote, "Interrupted")
	case model.EventCompacting:
		l.say(event, model.ItemCompaction, "Compacted")
	}
}

func (l *Log) say(event model.Event, kind model.ItemKind, text string) {
	text = cut(strings.TrimSpace(text), maxTextBytes)
	if text == "" {
		return
	}
	// The end of a turn can be told twice, by a hook and by the transcript.
	if last := len(l.entries) - 1; last >= 0 && kind != model.ItemPrompt && l.entries[last].Kind == kind && l.entries[last].Text == text {
		return
	}
	l.append(logEntry{Item: model.Item{Kind: kind, At: event.At, Text: text}})
	l.activity.add(agent.Step{Kind: kind, Text: text})
}

// startCall adds the event's call, and returns it. An event that does not say what it is about adds none.
func (l *Log) startCall(event model.Event) *logEntry {
	if event.Call.Summary == "" {
		return nil
	}
	tool, subject, _ := strings.Cut(event.Call.Summary, ": ")
	content := model.Content{Tool: tool, Subject: subject}
	if event.Ask != nil { // the summary of a question or a plan does not name its tool
		content = model.Content{Tool: event.Ask.Content.Tool, Questions: event.Ask.Content.Questions}
		if event.Ask.Content.Kind == model.KindPlan && event.Subagent.ID == "" {
			l.say(event, model.ItemPlan, event.Ask.Content.Text)
		}
	}
	step := agent.CallStep(event.Call.ID, content)
	step.Call.Input, step.Fingerprint = cut(step.Call.Input, maxNoteBytes), repeatKey(event.Call, tool)
	if step.Call.ID == "" {
		step.Call.ID = model.ToolUseID("call." + strconv.Itoa(l.revision))
	}
	if event.Subagent.ID == "" {
		l.activity.add(step)
	} else {
		l.startSubagent(event)
	}
	item := model.Item{Kind: model.ItemTool, At: event.At, Text: step.Text, Tool: &step.Call}
	l.append(logEntry{Item: item, subagent: event.Subagent.ID, fingerprint: name(event.Call.Fingerprint)})
	return &l.entries[len(l.entries)-1]
}

// repeatKey is equal for calls that do the same. Where the fingerprint is only an id, a summary has
// to do, and that is all of a call only for a shell: two edits to one file have the same.
func repeatKey(call model.Call, tool string) string {
	switch {
	case call.Fingerprint != "" && call.Fingerprint != string(call.ID):
		return call.Fingerprint + call.Summary
	case (strings.EqualFold(tool, "bash") || strings.EqualFold(tool, "shell")) && !strings.HasSuffix(call.Summary, "…"):
		return call.Summary
	default:
		return ""
	}
}

func (l *Log) endCall(event model.Event) {
	entry := l.callWithID(event.Call.ID)
	if entry == nil {
		entry = l.openCallLike(event)
	}
	if entry == nil { // some agents tell only of a call's end
		entry = l.startCall(event)
	}
	result := cmp.Or(event.Result, model.ResultRan)
	if entry == nil || entry.Tool.Result == result {
		return
	}
	l.setResult(entry, result, cut(agent.Words(event.Text), maxNoteBytes))
	l.activity.finish(*entry.Tool)
}

func (l *Log) callWithID(id model.ToolUseID) *logEntry {
	for i, entry := range slices.Backward(l.entries) {
		if id != "" && entry.Tool != nil && entry.Tool.ID == id {
			return &l.entries[i]
		}
	}
	return nil
}

// openCallLike returns the newest open call with the event's fingerprint. An older one may have been denied, of which no hook tells.
func (l *Log) openCallLike(event model.Event) *logEntry {
	for i, entry := range slices.Backward(l.entries) {
		isOpen := entry.Tool != nil && entry.Tool.Result == "" && entry.subagent == event.Subagent.ID
		if isOpen && entry.fingerprint != "" && entry.fingerprint == name(event.Call.Fingerprint) {
			return &l.entries[i]
		}
	}
	return nil
}

// startSubagent gives a subagent an item that leads to its calls, since no hook says which call started it.
func (l *Log) startSubagent(event model.Event) {
	if slices.ContainsFunc(l.entries, func(e logEntry) bool { return e.Tool != nil && e.Tool.Subagent == event.Subagent.ID }) {
		return
	}
	step := agent.CallStep("", model.Content{Tool: "Subagent", Subject: event.Subagent.Type})
	step.Call.Subagent = event.Subagent.ID
	l.append(logEntry{Item: model.Item{Kind: model.ItemTool, At: event.At, Text: step.Text, Tool: &step.Call}})
}

// endSubagents marks one subagent as finished, or all of them.
func (l *Log) endSubagents(id string) {
	for i, entry := range l.entries {
		if call := entry.Tool; call != nil && call.Subagent != "" && call.Result == "" && (id == "" || id == call.Subagent) {
			l.setResult(&l.entries[i], model.ResultRan, "")
		}
	}
}
