package claude

import (
	"path/filepath"
	"strings"
)

// SubagentTranscript returns ID/subagents/agent-SUBAGENT.jsonl beside ID.jsonl,
// or nothing if either part is not of that form.
func (Adapter) SubagentTranscript(transcript, subagent string) string {
	folder, ok := strings.CutSuffix(transcript, ".jsonl")
	if !ok || strings.ContainsRune(subagent, filepath.Separator) {
		return ""
	}
	return filepath.Join(folder, "subagents", "agent-"+subagent+".jsonl")
}
