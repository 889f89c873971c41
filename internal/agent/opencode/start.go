package opencode

import "github.com/agenttui/agenttui/internal/agent"

var _ agent.Starter = Adapter{}

// PromptArgs implements [agent.Starter]. A bare argument would name a folder.
func (Adapter) PromptArgs(prompt string) []string { return []string{"--prompt=" + prompt} }
