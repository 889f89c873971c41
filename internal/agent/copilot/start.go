package copilot

import "github.com/agenttui/agenttui/internal/agent"

var _ agent.Starter = Adapter{}

// PromptArgs implements [agent.Starter]. With --prompt, Copilot CLI would answer once and exit.
func (Adapter) PromptArgs(prompt string) []string { return []string{"--interactive=" + prompt} }
