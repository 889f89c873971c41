package gemini

import "github.com/agenttui/agenttui/internal/agent"

var _ agent.Starter = Adapter{}

// PromptArgs implements [agent.Starter]. With --prompt, Gemini CLI would answer once and exit.
func (Adapter) PromptArgs(prompt string) []string { return []string{"--prompt-interactive=" + prompt} }
