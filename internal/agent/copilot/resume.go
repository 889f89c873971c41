package copilot

import "github.com/agenttui/agenttui/model"

// ResumeCommand implements [agent.Resumer]. The flag takes its value only after an equals sign.
func (Adapter) ResumeCommand(id model.SessionID) []string {
	return []string{"copilot", "--resume=" + string(id)}
}
