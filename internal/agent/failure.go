package agent

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Failure puts an API error into words. Agents often quote the API's JSON, whole or
// cut short, and only its message, or else its type, is kept of that.
func Failure(text string) string {
	start := strings.IndexByte(text, '{')
	if start < 0 || !model.IsEnvelope(text[start:]) {
		return strings.TrimSpace(text)
	}
	var quoted json.RawMessage
	var after string
	if decoder := json.NewDecoder(strings.NewReader(text[start:])); decoder.Decode(&quoted) == nil {
		after, _, _ = strings.Cut(text[start+int(decoder.InputOffset()):], "{")
	}
	cause := causeIn(json.RawMessage(text[start:]))
	return strings.Trim(strings.TrimRight(text[:start], " [")+" "+cause+strings.TrimLeft(after, "]"), ": \n")
}

func causeIn(quoted json.RawMessage) string {
	var message, kind string
	for _, field := range Fields(quoted) {
		switch name := field.Label[strings.LastIndexByte(field.Label, '.')+1:]; {
		case model.IsEnvelope(field.Value) || field.Value == "(none)":
		case name == "message" || name == "detail" || name == "error":
			message = cmp.Or(message, field.Value)
		case name == "type" && field.Value != "error":
			kind = strings.ReplaceAll(field.Value, "_", " ")
		}
	}
	return cmp.Or(message, kind)
}
