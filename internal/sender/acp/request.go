package acp

import (
	wire "github.com/agenttui/agenttui/internal/agent/acp"
	"github.com/agenttui/agenttui/internal/sender/proxy"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

// agentRequest is something that a session asks of the user.
type agentRequest struct {
	session *session
	// permission is nil for a question.
	permission *wire.Permission
	// waitsFor says what it is, if only the editor can answer it.
	waitsFor string
}

// agentAsks hands every request to the proxy, which fails it if the editor is lost.
func (c *connection) agentAsks(m *wire.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	id, s := m.ID.Key(), c.sessions[m.Session]
	request := proxy.Request{ID: id, Failure: m.ID.Failure, Cancel: m.ID.Cancel()}
	if s == nil || m.Method != wire.RequestPermission && m.Method != wire.Elicit {
		c.proxy.Asks(request)
		return
	}

	asked := &agentRequest{session: s}
	if m.Method == wire.Elicit {
		asked.waitsFor = "Answer in its editor: " + m.Question()
	} else {
		call := s.follow(m.Call)
		if asked.permission = new(m.Permission(call)); asked.permission.IsAnswerable() {
			request.Offer = func() *uplink.Request { return c.link.Offer(s.own(asked.permission.Ask(s.cwd))) }
			request.Answer = asked.permission.Answer
		} else {
			asked.waitsFor = "Answer in its editor: " + call.Named().Summary
		}
	}
	request.Ended = func(decision model.Ending) {
		if c.forget(id, asked); decision.Stop {
			c.interrupt(s.key.ID, decision.Actor)
		}
	}
	if !c.proxy.Asks(request) {
		return
	}
	if c.asked[id] = asked; asked.waitsFor != "" {
		// Without a sign of work, the bridge would take this for late word of the last request.
		s.report(model.Event{Kind: model.EventWorking})
		s.report(model.Event{Kind: model.EventWaiting, Text: asked.waitsFor})
	}
}

func (c *connection) forget(id string, asked *agentRequest) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asked[id] == asked {
		delete(c.asked, id)
	}
	s := asked.session
	if c.sessions[s.key.ID] != s {
		return
	}
	if asked.waitsFor != "" {
		s.report(model.Event{Kind: model.EventResumed})
	}
	if !s.inTurn() { // the request has made it look at work, and no turn's end will follow
		s.report(model.Event{Kind: model.EventAtPrompt})
	}
}

// actOf says what the editor did with a response to a permission request.
func (c *connection) actOf(response *wire.Message) model.HostAct {
	c.mu.Lock()
	defer c.mu.Unlock()
	if asked := c.asked[response.ID.Key()]; asked != nil && asked.permission != nil {
		return asked.permission.Act(response)
	}
	return ""
}

// withdrawLocked takes a session's requests out of the dashboard. The editor still answers them.
func (c *connection) withdrawLocked(s *session, cause model.HostAct) {
	for id, asked := range c.asked {
		if asked.session == s {
			c.proxy.Withdraw(id, cause)
		}
	}
}

// interrupt ends a session's turn as its editor would, which must then answer the open permission requests too.
func (c *connection) interrupt(id model.SessionID, by model.Actor) {
	responses := map[string][]byte{}
	c.mu.Lock()
	s := c.sessions[id]
	inTurn := s != nil && s.inTurn()
	for request, asked := range c.asked {
		if asked.session == s && asked.permission != nil {
			responses[request] = asked.permission.Interrupted(by)
		}
	}
	c.mu.Unlock()
	if !inTurn {
		return
	}
	c.proxy.TellAgent(wire.Interrupt(id))
	for request, response := range responses {
		c.proxy.Preempt(request, response)
	}
}
