package claude

import (
	"slices"

	"github.com/agenttui/agenttui/internal/agent"
)

var _ agent.Starter = Adapter{}

// PromptArgs implements [agent.Starter]. Claude Code's parser, Commander, finds a subcommand
// even after "--", so a prompt such as "update" gets a space that makes it no such name.
func (Adapter) PromptArgs(prompt string) []string {
	if slices.Contains(subcommands, prompt) {
		prompt += " "
	}
	return []string{"--", prompt}
}
