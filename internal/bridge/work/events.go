package work

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agenttui/agenttui/internal/conversation"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/model"
)

// heard is what a session's senders have told of its conversation. Hooks tell of each
// call's start and end. Other senders only ask, or say what they are working on, and those stand in.
type heard struct {
	log conversation.Log
	// summary is the log's. It is kept, since every change to the row needs it.
	summary conversation.Summary
	// tellsCalls says that the session tells of its calls itself, and editing that its last call edits files.
	tellsCalls, editing bool
	// asked are the calls that stand for open requests.
	asked map[model.RequestID]model.ToolUseID
	// standIn is the summary of the turn's newest call that stands for a request or a state.
	standIn string
}

// event reports whether an event has changed the conversation, and whether files may have been edited.
func (h *heard) event(event model.Event) (changed, edited bool) {
	// Some agents name a call only as it starts.
	if tool, _, _ := strings.Cut(event.Call.Summary, ":"); tool != "" {
		h.editing = policy.UseOf(tool) == policy.EditsFiles
		h.tellsCalls = h.tellsCalls || event.Kind == model.EventToolStart || event.Kind == model.EventToolEnd
	}
	if event.Kind == model.EventDone {
		h.standIn = ""
	}
	return h.add(event), h.editing && (event.Kind == model.EventToolEnd || event.Kind == model.EventWorking)
}

// working takes what a program says that it is working on for a call. To say so again, or
// to go on with what it asked for, is not to make another.
func (h *heard) working(event model.Event) bool {
	if h.tellsCalls || event.Call.Summary == "" || event.Call.Summary == h.standIn {
		return false
	}
	h.standIn, event.Kind = event.Call.Summary, model.EventToolStart
	return h.add(event)
}

func (h *heard) request(id model.RequestID, ask model.Event) bool {
	if h.tellsCalls {
		return false
	}
	start := model.Event{Kind: model.EventToolStart, At: ask.At, Subagent: ask.Subagent, Call: ask.Call}
	start.Call.ID, start.Call.Summary = cmp.Or(ask.Call.ID, model.ToolUseID(id)), ask.Ask.Content.Summary()
	if kind := ask.Ask.Content.Kind; kind == model.KindQuestion || kind == model.KindPlan {
		start.Ask = ask.Ask
	}
	if h.asked == nil {
		h.asked = map[model.RequestID]model.ToolUseID{}
	}
	h.asked[id], h.standIn = start.Call.ID, start.Call.Summary
	return h.add(start)
}

// ending gives a denied call its result, since no hook follows a denial. An approval
// gives none: it does not say that the call ran, let alone how it went.
func (h *heard) ending(record model.Record) bool {
	call := cmp.Or(h.asked[record.Request], record.ToolUseID)
	delete(h.asked, record.Request)
	if record.Outcome != model.Denied {
		return false
	}
	end := model.Event{Kind: model.EventToolEnd, Call: model.Call{ID: call}, Result: model.ResultError}
	if record.Actor == model.ActorUser {
		end.Result = model.ResultRefused
	}
	end.Text = strings.TrimSuffix(fmt.Sprintf("%s by %s: %s", record.Outcome, record.Actor, record.Reason), ": ")
	return h.add(end)
}

func (h *heard) add(event model.Event) bool {
	changed := h.log.Add(event)
	if changed {
		h.summary = h.log.Summary()
	}
	return changed
}

// Hear takes an event that a session reported. Like the four methods below, it never
// waits, and Changed is not told, since what it takes changes the row anyway.
func (t *Tracker) Hear(event model.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hearLocked(t.sessionLocked(event.Session), event)
}

// HearState is [Tracker.Hear] for a program that has no hooks, and posts its own state.
func (t *Tracker) HearState(event model.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.sessionLocked(event.Session)
	if t.hearLocked(s, event); event.Kind == model.EventWorking && s.heard.working(event) {
		t.reviseLocked(s)
	}
}

func (t *Tracker) hearLocked(s *session, event model.Event) {
	changed, edited := s.heard.event(event)
	if changed {
		t.reviseLocked(s)
	}
	if edited {
		s.changes.current = false
	}
	if event.Kind == model.EventDone || event.Kind == model.EventFailed {
		s.inTurn = true // its start may have been missed
	}
	t.readSoonLocked(s) // nothing else tells of a subagent's transcript
}

// HearWork takes the task list and the cost that a session has reported. A nil list or no cost says nothing.
func (t *Tracker) HearWork(key model.SessionKey, tasks []model.Task, costUSD float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.sessionLocked(key)
	if costUSD > 0 {
		s.costUSD = costUSD
	}
	if tasks != nil {
		s.heard.log.SetTasks(tasks)
		s.heard.summary = s.heard.log.Summary()
		t.reviseLocked(s)
	}
}

// HearRequest takes a new request, and the event that opened it.
func (t *Tracker) HearRequest(id model.RequestID, ask model.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.sessionLocked(ask.Session); s.heard.request(id, ask) {
		t.reviseLocked(s)
	}
}

// HearEnding takes the record of a request that has ended.
func (t *Tracker) HearEnding(record model.Record) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.sessions[model.SessionKey{Agent: record.Agent, ID: record.Session}]; s != nil && s.heard.ending(record) {
		t.reviseLocked(s)
	}
}
