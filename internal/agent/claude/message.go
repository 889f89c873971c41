package claude

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/agenttui/agenttui/model"
)

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ToolUseID model.ToolUseID `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	Content   json.RawMessage `json:"content"`

	ID    model.ToolUseID `json:"id"`
	Tool  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// blocks is a message's content, which is written as a list or as one string.
type blocks []block

// UnmarshalJSON keeps the blocks that have any use, one at a time, so that a list
// of anything else costs no memory. An error would end the decoding of the line.
func (b *blocks) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	first, _ := decoder.Token()
	if text, ok := first.(string); ok {
		*b = blocks{{Type: "text", Text: text}}
	}
	for first == json.Delim('[') && decoder.More() {
		var next block
		_ = decoder.Decode(&next) // the line is well formed, so only a type can be wrong
		if next.Text != "" || next.Type == "tool_result" || next.Type == "tool_use" {
			*b = append(*b, next)
		}
	}
	return nil
}

// resultText returns how a tool's result begins.
func (b block) resultText() string {
	var content blocks
	if json.Unmarshal(b.Content, &content) != nil || len(content) == 0 {
		return ""
	}
	return content[0].Text
}

// usage is what one reply of the model took. Each states the whole context that it was given.
type usage struct {
	inputTokens
	Output int `json:"output_tokens"`
	// Iterations are the calls that went into the reply. The counts above add up the model's own.
	Iterations []struct {
		Type string `json:"type"`
		inputTokens
	} `json:"iterations"`
}

type inputTokens struct {
	Input         int `json:"input_tokens"`
	CacheCreation int `json:"cache_creation_input_tokens"`
	CacheRead     int `json:"cache_read_input_tokens"`
}

func (t inputTokens) total() int { return max(0, t.Input+t.CacheCreation+t.CacheRead) }

// context returns the size of the context in use, which is that of the model's own last call.
func (u usage) context() int {
	for _, iteration := range slices.Backward(u.Iterations) {
		if iteration.Type == "message" && iteration.total() > 0 {
			return iteration.total()
		}
	}
	return u.total()
}
