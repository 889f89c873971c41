package bridgeclient

import (
	"context"
	"net/url"

	"github.com/agenttui/agenttui/model"
)

// StateEvent is what a program says through /agent-state.
type StateEvent string

// The events.
const (
	StateApprovalRequest StateEvent = "approval_request"
	StateWorking         StateEvent = "working"
	StateDone            StateEvent = "done"
	StateEnded           StateEvent = "ended"
)

// AgentState is the envelope of POST /agent-state, by which any program that
// `agenttui run` started can report.
type AgentState struct {
	Event StateEvent `json:"event"`
	// RequestID is the program's own name for a request. With [StateWorking],
	// it says that this request was answered in the program itself.
	RequestID string `json:"request_id,omitempty"`
	Tool      string `json:"tool,omitempty"`
	// PromptB64 is the command, question or message, in standard base64.
	PromptB64 string `json:"prompt_b64,omitempty"`
	// AgentID is the value of AGENTTUI_SESSION.
	AgentID model.SessionID `json:"agent_id"`
	// PID is the process that asks. If it dies, its request is an orphan.
	PID       int    `json:"pid,omitempty"`
	Cwd       string `json:"cwd,omitempty"`
	Branch    string `json:"branch,omitempty"`
	Framework string `json:"framework,omitempty"`
}

// Verdict is how a request made through /agent-state ended. Any outcome but
// approved or denied means that nobody decided.
type Verdict struct {
	Outcome model.Outcome `json:"outcome"`
	Actor   model.Actor   `json:"actor"`
	Reason  string        `json:"reason"`
}

// PostState reports a program's state, or opens a request.
func (c *Client) PostState(ctx context.Context, state AgentState) error {
	return send(ctx, c, "/agent-state", state)
}

// AwaitVerdict blocks until a request opened with [Client.PostState] ends. It
// can be called again after an error, or after the request has ended.
func (c *Client) AwaitVerdict(ctx context.Context, session model.SessionID, requestID string) (Verdict, error) {
	return get[Verdict](ctx, c, "/agent-state/"+url.PathEscape(string(session))+"/"+url.PathEscape(requestID))
}
