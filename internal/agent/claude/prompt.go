package claude

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
)

// untypedOpenings begin what Claude Code, or another agent through it, sends in the user's turn.
var untypedOpenings = []string{
	"Another Claude session sent a message", "[SYSTEM NOTIFICATION", "<local-command-", "<bash-stdout", "<bash-stderr",
}

// TypedPrompt returns the person's own words in a prompt, and reports whether a
// person sent it at all. A command that they typed, such as /clear, has no words.
func TypedPrompt(prompt string) (words string, typed bool) {
	words = strings.TrimSpace(strings.TrimPrefix(prompt, "\ufeff"))
	// Reminders and an editor's state go before a prompt of either kind, or come alone.
	for tag := agent.OpeningTag(words); tag == "system-reminder" || strings.HasPrefix(tag, "ide_"); tag = agent.OpeningTag(words) {
		_, words, _ = strings.Cut(words, "</"+tag+">")
		if words = strings.TrimSpace(words); words == "" {
			return "", false
		}
	}
	switch tag := agent.OpeningTag(words); {
	case strings.HasPrefix(tag, "command-") || tag == "bash-input":
		return "", true
	case strings.HasSuffix(tag, "-message") || strings.HasSuffix(tag, "-notification") || tag == "channel":
		return "", false // agent-message, cross-session-message, teammate-message, task-notification and their like
	case slices.ContainsFunc(untypedOpenings, func(opening string) bool { return strings.HasPrefix(words, opening) }):
		return "", false
	default:
		return words, true
	}
}

func typedPrompt(prompt string) string {
	words, _ := TypedPrompt(prompt)
	return words
}
