package copilot

import "github.com/agenttui/agenttui/internal/agent"

var _ agent.Continuer = Adapter{}

// maxContinuations is how often in a row Copilot CLI lets hooks continue a turn.
const maxContinuations = 8

// Continuation implements [agent.Continuer].
func (Adapter) Continuation(call agent.HookCall, _ agent.Getenv) (agent.Continuation, bool) {
	return agent.Continuation{Again: agent.WasContinued(call), Limit: maxContinuations}, true
}

// ContinueWith implements [agent.Continuer].
func (Adapter) ContinueWith(text string) ([]byte, bool) {
	return agent.ContinueReply("block", text), true
}
