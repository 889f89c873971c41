package acp

import (
	"slices"

	"github.com/agenttui/agenttui/bridgeclient"
	wire "github.com/agenttui/agenttui/internal/agent/acp"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

// An agent need not say that a call has ended, so the oldest give way past these.
const (
	maxCalls     = 256
	maxCallBytes = 32 << 20
)

// session follows what one session does, and tells the bridge.
type session struct {
	link *uplink.Link
	key  model.SessionKey
	cwd  string
	// prompts counts those that have had no response, and replaying says that its history is being sent again.
	prompts   int
	replaying bool

	// reply is the last message so far. interjected says that a call has come since, so more text begins another.
	reply       wire.Reply
	interjected bool
	// calls are those that have not ended, oldest first.
	calls []call

	// waits are the requests that only the editor can answer, oldest first, and heldBack the events of calls since the first.
	waits    []*agentRequest
	heldBack []model.Event
}

type call struct {
	wire.ToolCall
	reported bool
}

func (s *session) inTurn() bool { return s.prompts > 0 }

// own makes an event this session's.
func (s *session) own(event model.Event) model.Event {
	event.Session, event.Facts.Cwd = s.key, s.cwd
	return event
}

func (s *session) report(event model.Event) { s.link.Report(s.own(event)) }

func (s *session) beginTurn(prompt *wire.Message) {
	s.prompts++
	s.reply.Reset()
	s.report(prompt.Prompted())
}

func (s *session) endTurn(response *wire.Message) {
	s.report(response.TurnEnd(s.reply.String()))
	s.reply, s.calls, s.waits, s.heldBack = wire.Reply{}, nil, nil, nil
}

func (s *session) update(m *wire.Message) {
	if s.replaying {
		return
	}
	info := model.Event{Kind: model.EventInfo}
	switch m.Update {
	case wire.MessageChunk:
		if s.interjected {
			s.reply.Reset()
		}
		s.interjected = false
		s.reply.Add(m.Chunk)
	case wire.CallStarted:
		s.interjected = true
		if at := s.indexOf(m.Call.ID); at >= 0 {
			s.calls[at].ToolCall = wire.ToolCall{ID: m.Call.ID} // rules must not judge it by the input of an earlier call with its id
		}
		s.follow(m.Call)
	case wire.CallChanged:
		s.follow(m.Call)
	case wire.PlanChanged:
		s.link.ReportWork(s.own(info), bridgeclient.WorkReport{Tasks: m.Tasks()})
	case wire.UsageChanged:
		var work bridgeclient.WorkReport
		info.Facts.ContextTokens, work.CostUSD = m.Usage()
		s.link.ReportWork(s.own(info), work)
	case wire.InfoChanged:
		info.Facts.AutoName = m.Title()
		s.report(info)
	}
}

// follow takes what is said of a call, and returns all that is known of it.
func (s *session) follow(update wire.ToolCall) wire.ToolCall {
	at := s.indexOf(update.ID)
	if at < 0 {
		at, s.calls = len(s.calls), append(s.calls, call{})
	}
	c := &s.calls[at]
	c.ToolCall = c.With(update)
	known := c.ToolCall
	switch result := c.Result(); {
	case result != "":
		end := model.Event{Kind: model.EventToolEnd, Call: model.Call{ID: c.ID}, Result: result}
		if !c.reported {
			end.Call = c.Named()
		}
		if s.inTurn() || c.reported {
			s.reportCall(end)
		}
		s.calls = slices.Delete(s.calls, at, at+1)
	case s.inTurn() && !c.reported && !c.AwaitsInput():
		c.reported = true
		s.reportCall(model.Event{Kind: model.EventToolStart, Call: c.Named()})
	}
	s.trimCalls()
	return known
}

func (s *session) indexOf(id model.ToolUseID) int {
	return slices.IndexFunc(s.calls, func(c call) bool { return c.ID == id && id != "" })
}

func (s *session) trimCalls() {
	size := 0
	for i, c := range slices.Backward(s.calls) {
		if size += c.Size(); size > maxCallBytes || len(s.calls)-i > maxCalls {
			s.calls = slices.Delete(s.calls, 0, i+1)
			return
		}
	}
}
