package acp

import (
	"encoding/json"

	"github.com/agenttui/agenttui/model"
)

// JSON-RPC's codes of error.
const (
	codeInternal  = -32603
	codeCancelled = -32800
)

// outgoing is a message of our own.
type outgoing struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  Method            `json:"method,omitempty"`
	Params  *cancelParams     `json:"params,omitempty"`
	Result  *permissionResult `json:"result,omitempty"`
	Error   *rpcError         `json:"error,omitempty"`
}

type cancelParams struct {
	Session model.SessionID `json:"sessionId,omitempty"`
	Request json.RawMessage `json:"requestId,omitempty"`
}

type permissionResult struct {
	Outcome outcome `json:"outcome"`
}

type outcome struct {
	Outcome  string  `json:"outcome"`
	OptionID *string `json:"optionId,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func encode(message outgoing) []byte {
	message.Version = "2.0"
	line, _ := json.Marshal(message) // an id comes from a line that is valid
	return append(line, '\n')
}

func (id ID) respond(answer outcome) []byte {
	return encode(outgoing{ID: json.RawMessage(id), Result: &permissionResult{answer}})
}

// Failure returns the response that fails the request, which no agent takes for the user's answer.
func (id ID) Failure(message string) []byte {
	return encode(outgoing{ID: json.RawMessage(id), Error: &rpcError{codeInternal, message}})
}

// Cancel returns the notification that tells the editor that the request needs no answer.
func (id ID) Cancel() []byte {
	return encode(outgoing{Method: CancelRequest, Params: &cancelParams{Request: json.RawMessage(id)}})
}

// Interrupt returns the notification that ends a session's turn.
func Interrupt(session model.SessionID) []byte {
	return encode(outgoing{Method: CancelTurn, Params: &cancelParams{Session: session}})
}
