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

// typedWords returns a prompt with only the person's answers in the place of their wrapper.
func typedWords(prompt string) string {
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
