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
	summary    string
	// offered says that it is in the dashboard. Any other only the editor can answer.
	offered bool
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
		asked.summary = m.Question()
	} else {
		call := s.follow(m.Call)
		asked.summary, asked.permission = call.Named().Summary, new(m.Permission(call))
		if asked.offered = asked.permission.IsAnswerable(); asked.offered {
			request.Offer = func() *uplink.Request { return c.link.Offer(s.own(asked.permission.Ask(s.cwd))) }
			request.Answer = asked.permission.Answer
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
	if c.asked[id] = asked; !asked.offered {
		s.wait(asked)
	}
}

// agentCancels ends a wait at once, though the editor still owes a response.
func (c *connection) agentCancels(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.proxy.Withdraw(id, "")
	if asked := c.asked[id]; asked != nil {
		asked.offered = false
		asked.session.stopWaiting(asked)
	}
}

// withdrawOutdatedLocked leaves a request to the editor once its call has changed, since an approval here would be of the old one.
func (c *connection) withdrawOutdatedLocked(s *session, update wire.ToolCall) {
	for id, asked := range c.asked {
		if asked.session == s && asked.offered && asked.permission.IsOutdatedBy(update) {
			c.proxy.Withdraw(id, "")
			asked.offered, asked.summary = false, "its request has changed"
			// The bridge takes a wait that began before a request's end for word of that request.
			c.link.AfterEvents(func() {
				c.mu.Lock()
				defer c.mu.Unlock()
				if c.asked[id] == asked {
					s.wait(asked)
				}
			})
		}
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
	s.stopWaiting(asked)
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
			asked.offered = false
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
