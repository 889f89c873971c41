package agent

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// contextTags wrap what an agent or a plugin puts before a prompt, or sends alone.
var contextTags = []string{"system-reminder", "hook-context", "session-context", "skill-context"}

// Prompt returns the event for a prompt whose payload does not say who sent it.
// Only the tag that it opens with can tell that nobody typed it.
func Prompt(text string) model.Event {
	if strings.HasPrefix(text, userOpening) { // our own hook continued the turn, and the bridge has noted with what
		return model.Event{Kind: model.EventWorking}
	}
	words, typed := TypedWords(text)
	return model.Event{Kind: model.EventPrompt, Text: Clip(words), Injected: !typed}
}

// TypedWords returns such a prompt without the context before it, and reports whether a person sent it at all.
func TypedWords(text string) (words string, typed bool) {
	for words = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")); ; {
		tag := OpeningTag(words)
		switch name := strings.ReplaceAll(tag, "_", "-"); {
		case strings.HasSuffix(name, "-message") || strings.HasSuffix(name, "-notification") || IsFromScript(words):
			return "", false
		case !slices.Contains(contextTags, name):
			return words, true
		}
		_, words, _ = strings.Cut(words, "</"+tag+">")
		if words = strings.TrimSpace(words); words == "" {
			return "", false
		}
	}
}

// OpeningTag returns the name of the tag that text begins with, if it does.
func OpeningTag(text string) string {
	name, isTag := strings.CutPrefix(text, "<")
	if !isTag {
		return ""
	}
	if end := strings.IndexAny(name, " \t\r\n/>"); end >= 0 {
		return name[:end]
	}
	return name
}
