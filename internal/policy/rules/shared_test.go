package rules

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestNoCommandThatHidesBehindARuleIsAllowed(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("../../../../shared/commands/around-a-rule.jsonl")
	if err != nil {
		t.Skip("../shared is absent:", err)
	}
	for line := range bytes.Lines(file) {
		var call struct{ Command string }
		if err := json.Unmarshal(line, &call); err != nil {
			t.Fatal(err)
		}
		wantAction(t, model.RuleAsk, append(allowing("go test", "git commit", "npm run build"), preset), call.Command)
	}
}
