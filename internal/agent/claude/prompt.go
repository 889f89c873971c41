package claude

import (
	"slices"
	"strings"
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
	for tag := openingTag(words); tag == "system-reminder" || strings.HasPrefix(tag, "ide_"); tag = openingTag(words) {
		_, words, _ = strings.Cut(words, "</"+tag+">")
		if words = strings.TrimSpace(words); words == "" {
			return "", false
		}
	}
	switch tag := openingTag(words); {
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

// openingTag returns the name of the tag that text begins with, if it does.
func openingTag(text string) string {
	name, isTag := strings.CutPrefix(text, "<")
	if !isTag {
		return ""
	}
	if end := strings.IndexAny(name, " \t\r\n/>"); end >= 0 {
		return name[:end]
	}
	return name
}
