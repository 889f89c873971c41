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
	words, hadContext := withoutContext(prompt)
	if hadContext && words == "" || agent.IsFromScript(words) {
		return "", false
	}
	switch tag := agent.OpeningTag(words); {
	case isCommandTag(tag) || tag == "bash-input":
		return "", true
	case strings.HasSuffix(tag, "-message") || strings.HasSuffix(tag, "-notification") || tag == "channel":
		return "", false // agent-message, cross-session-message, teammate-message, task-notification and their like
	case slices.ContainsFunc(untypedOpenings, func(opening string) bool { return strings.HasPrefix(words, opening) }):
		return "", false
	default:
		return words, true
	}
}

// isCommandTag reports whether a tag is one of those that a slash command is written in.
func isCommandTag(tag string) bool {
	part, ok := strings.CutPrefix(tag, "command-")
	return ok && (part == "name" || part == "message" || part == "args")
}

// withoutContext drops reminders and an editor's state, which go before a prompt of either kind, or come alone.
func withoutContext(prompt string) (words string, hadContext bool) {
	words = strings.TrimSpace(strings.TrimPrefix(prompt, "\ufeff"))
	for tag := agent.OpeningTag(words); tag == "system-reminder" || strings.HasPrefix(tag, "ide_"); tag = agent.OpeningTag(words) {
		_, words, _ = strings.Cut(words, "</"+tag+">")
		words, hadContext = strings.TrimSpace(words), true
	}
	return words, hadContext
}

func typedPrompt(prompt string) string {
	words, _ := TypedPrompt(prompt)
	return words
}
