package gemini

import "github.com/agenttui/agenttui/internal/agent"

var _ agent.Continuer = Adapter{}

// Continuation implements [agent.Continuer]. A turn that was cancelled or failed ends with the same hook, and may not go on.
func (Adapter) Continuation(call agent.HookCall, _ agent.Getenv) (agent.Continuation, bool) {
	var p payload
	err := agent.DecodeObject(call.Payload, &p)
	return agent.Continuation{Again: agent.WasContinued(call)}, err == nil && p.Response != noResponse
}

// ContinueWith implements [agent.Continuer].
func (Adapter) ContinueWith(text string) ([]byte, bool) {
	return agent.ContinueReply("deny", text), true
}
