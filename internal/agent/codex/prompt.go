package codex

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// These wrap the answers to async questions, which are a JSON list.
const (
	replyStart = "<send_user_message_question_reply>"
	replyEnd   = "</send_user_message_question_reply>"
)

// planHandedOver begins the prompt that Codex writes when a plan is to be carried out in a new thread.
const planHandedOver = "A previous agent produced the plan below"

// typedWords returns the person's own words in a prompt.
func typedWords(prompt string) string { return withPlainAnswers(withoutEditorContext(prompt)) }

// withoutEditorContext drops the open files, selections and attachments that an editor lists before a request.
func withoutEditorContext(prompt string) string {
	if hasAnyPrefix(strings.TrimSpace(prompt), "# Context from my IDE setup:", "# Files mentioned by the user:") {
		for _, heading := range []string{"\n## My request for Codex:", "\n## My request:"} {
			if _, request, found := strings.Cut(prompt, heading); found {
				return strings.TrimSpace(request)
			}
		}
	}
	return prompt
}

// withPlainAnswers puts the person's answers in the place of their wrapper.
func withPlainAnswers(prompt string) string {
	before, rest, isReply := strings.Cut(prompt, replyStart)
	if !isReply {
		return prompt
	}
	// An answer may quote the closing tag, so the list is read before that is looked for.
	var replies []struct {
		Answer string `json:"answer"`
	}
	decoder := json.NewDecoder(strings.NewReader(rest))
	_ = decoder.Decode(&replies) // a reply of another shape has no words to show
	var answers []string
	for _, reply := range replies {
		if reply.Answer != "" {
			answers = append(answers, reply.Answer)
		}
	}
	if len(replies) > 0 {
		rest = rest[decoder.InputOffset():]
	}
	plain, after, _ := strings.Cut(rest, replyEnd)
	if model.IsEnvelope(plain) || strings.HasPrefix(strings.TrimSpace(plain), "[") {
		plain = ""
	}
	after, _, _ = strings.Cut(after, replyStart)
	parts := []string{before, strings.Join(answers, "; "), plain, after}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
