package acp

import (
	"cmp"
	"sync"
	"time"

	wire "github.com/agenttui/agenttui/internal/agent/acp"
	"github.com/agenttui/agenttui/internal/sender/proxy"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

// lastWords is how long an agent in mid-turn keeps its input once its editor is lost, so
// that it reads the errors for its requests as errors, and not as the end of the connection.
const lastWords = 2 * time.Second

// connection reads the conversation between one editor and one agent. It is a [proxy.Protocol].
type connection struct {
	proxy                 *proxy.Proxy
	link                  *uplink.Link
	agent                 model.Agent
	fromEditor, fromAgent wire.Decoder
	// closeBy is first called when the editor is lost.
	closeBy func() time.Time

	// mu also guards the sessions. It is never kept while a line is written.
	mu       sync.Mutex
	sessions map[model.SessionID]*session
	// awaited are the editor's requests that bear on a row, and asked the agent's that wait for the user, by their ids.
	awaited map[string]editorRequest
	asked   map[string]*agentRequest
}

// editorRequest is what a response does not repeat of its request.
type editorRequest struct {
	method  wire.Method
	session model.SessionID
	cwd     string
}

func newConnection(agent *proxy.Proxy, link *uplink.Link, name model.Agent) *connection {
	return &connection{
		proxy: agent, link: link, agent: name,
		closeBy:  sync.OnceValue(func() time.Time { return time.Now().Add(lastWords) }),
		sessions: map[model.SessionID]*session{}, awaited: map[string]editorRequest{}, asked: map[string]*agentRequest{},
	}
}

func (c *connection) FromHost(line []byte) bool {
	switch m := c.fromEditor.Decode(line); {
	case m == nil:
	case m.IsResponse():
		return c.proxy.HostAnswers(m.ID.Key(), c.actOf(m), m.MayAnswerPermission())
	case m.ID != "":
		c.editorAsks(m)
	case m.Method == wire.CancelTurn:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.withdrawLocked(c.sessions[m.Session], model.HostInterrupted)
	}
	return true
}

func (c *connection) FromAgent(line []byte) {
	switch m := c.fromAgent.Decode(line); {
	case m == nil:
	case m.IsResponse():
		if c.agentAnswers(m) {
			c.link.AwaitEvents() // an editor may kill us on this line, and the turn would seem never to have ended
		}
	case m.ID != "":
		c.agentAsks(m)
	case m.Method == wire.SessionUpdate:
		c.mu.Lock()
		defer c.mu.Unlock()
		if s := c.sessions[m.Session]; s != nil {
			c.withdrawOutdatedLocked(s, m.Call)
			s.update(m)
		}
	case m.Method == wire.CancelRequest:
		c.agentCancels(m.CancelledRequest().Key())
	}
}

func (c *connection) IdleTimeout() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.sessions {
		if s.inTurn() {
			return time.Until(c.closeBy())
		}
	}
	return 0
}

func (c *connection) Flush() { c.link.Flush() }

func (c *connection) editorAsks(m *wire.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	request, s := editorRequest{method: m.Method, session: m.Session}, c.sessions[m.Session]
	switch m.Method {
	case wire.NewSession, wire.ForkSession, wire.ResumeSession:
		request.cwd = m.Folder()
	case wire.LoadSession:
		if request.cwd = m.Folder(); s != nil {
			s.replaying = true
		}
	case wire.Prompt:
		if s == nil {
			return
		}
		s.beginTurn(m)
	case wire.CloseSession, wire.DeleteSession:
	default:
		return
	}
	c.awaited[m.ID.Key()] = request
}

// agentAnswers reports whether the response has ended a turn.
func (c *connection) agentAnswers(m *wire.Message) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	request := c.awaited[m.ID.Key()]
	delete(c.awaited, m.ID.Key())
	s := c.sessions[request.session]
	if s != nil && request.method == wire.LoadSession {
		s.replaying = false
	}
	switch method := request.method; {
	case method == wire.Prompt && s != nil:
		if s.prompts--; s.inTurn() {
			return false
		}
		c.withdrawLocked(s, "")
		s.endTurn(m)
		return true
	case m.Failed():
	case method == wire.NewSession || method == wire.ForkSession:
		c.openLocked(m.CreatedSession(), request.cwd)
	case method == wire.LoadSession || method == wire.ResumeSession:
		c.openLocked(request.session, request.cwd)
	case (method == wire.CloseSession || method == wire.DeleteSession) && s != nil:
		c.withdrawLocked(s, "")
		s.report(model.Event{Kind: model.EventEnd})
		delete(c.sessions, request.session)
	}
	return false
}

// openLocked gives a session its row. Until then its updates are ignored, as the history that a load replays must be.
func (c *connection) openLocked(id model.SessionID, cwd string) {
	if id == "" {
		return
	}
	s := cmp.Or(c.sessions[id], &session{link: c.link, key: model.SessionKey{Agent: c.agent, ID: id}})
	s.cwd, c.sessions[id] = cwd, s
	s.report(model.Event{Kind: model.EventStart})
}
