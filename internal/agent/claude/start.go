package claude

import "github.com/agenttui/agenttui/internal/agent"

var _ agent.Starter = Adapter{}

// PromptArgs implements [agent.Starter].
func (Adapter) PromptArgs(prompt string) []string { return []string{"--", prompt} }
