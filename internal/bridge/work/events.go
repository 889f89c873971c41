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
	// asked are the calls that stand for open requests, and lastAsked the summary of the newest.
	asked     map[model.RequestID]model.ToolUseID
	lastAsked string
}

// event reports whether an event has changed the conversation, and whether files may have been edited.
func (h *heard) event(event model.Event) (changed, edited bool) {
	// Some agents name a call only as it starts.
	if tool, _, _ := strings.Cut(event.Call.Summary, ":"); tool != "" {
		h.editing = policy.UseOf(tool) == policy.EditsFiles
		h.tellsCalls = h.tellsCalls || event.Kind == model.EventToolStart || event.Kind == model.EventToolEnd
	}
	edited = h.editing && (event.Kind == model.EventToolEnd || event.Kind == model.EventWorking)
	if event.Kind == model.EventWorking && !h.tellsCalls {
		if event.Call.Summary != h.lastAsked { // or else it goes on with what it asked for
			event.Kind = model.EventToolStart
		}
		h.lastAsked = ""
	}
	return h.add(event), edited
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
	h.asked[id], h.lastAsked = start.Call.ID, start.Call.Summary
	return h.add(start)
}

// ending gives a call the result that nothing else will: no hook follows a denial, and some senders only ask.
func (h *heard) ending(record model.Record) bool {
	call, onlyAsked := h.asked[record.Request]
	delete(h.asked, record.Request)
	end := model.Event{Kind: model.EventToolEnd, Call: model.Call{ID: cmp.Or(call, record.ToolUseID)}}
	switch {
	case record.Outcome == model.Denied && record.Actor == model.ActorUser:
		end.Result = model.ResultRefused
	case record.Outcome == model.Denied:
		end.Result = model.ResultError
	case record.Outcome == model.Approved && onlyAsked:
		end.Result = model.ResultRan
	default:
		return false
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

// Hear takes an event that a session reported. Like the two methods below, it never
// waits, and Changed is not told, since what it takes changes the row anyway.
func (t *Tracker) Hear(event model.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.sessionLocked(event.Session)
	changed, edited := s.heard.event(event)
	if changed {
		t.reviseLocked(s)
	}
	s.changes.current = s.changes.current && !edited
	s.inTurn = s.inTurn || event.Kind == model.EventDone || event.Kind == model.EventFailed // its start may have been missed
	t.readSoonLocked(s)                                                                     // nothing else tells of a subagent's transcript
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
