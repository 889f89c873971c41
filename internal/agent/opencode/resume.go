package opencode

import "github.com/agenttui/agenttui/model"

// ResumeCommand implements [agent.Resumer].
func (Adapter) ResumeCommand(id model.SessionID) []string {
	return []string{"opencode", "--session", string(id)}
}
