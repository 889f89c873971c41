package claude

import (
	"bytes"
	"encoding/json"

	"github.com/agenttui/agenttui/model"
)

// TakesEdit implements [agent.EditTaker].
func (Adapter) TakesEdit(content model.Content) bool { return content.Command != "" }

// withCommand returns a tool's input with another command, or nil if it has none.
// Claude Code replaces the whole input with it, so every other byte is kept.
func withCommand(input json.RawMessage, command string) json.RawMessage {
	members := json.NewDecoder(bytes.NewReader(input))
	if start, err := members.Token(); err != nil || start != json.Delim('{') {
		return nil
	}
	var edited []byte
	copied := 0
	for members.More() {
		var value json.RawMessage
		key, err := members.Token()
		if err != nil || members.Decode(&value) != nil {
			return nil
		}
		if key == "command" { // each time, since readers differ on which of two counts
			end := int(members.InputOffset())
			edited = append(append(edited, input[copied:end-len(value)]...), encode(command)...)
			copied = end
		}
	}
	if edited == nil {
		return nil
	}
	return append(edited, input[copied:]...)
}
