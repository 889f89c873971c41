package claude

import (
	"io/fs"
	"os"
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

// SubagentTranscripts implements [agent.SubagentLister]. A workflow keeps its agents in a folder of its own.
func (Adapter) SubagentTranscripts(transcript string) (paths []string) {
	folder, ok := strings.CutSuffix(transcript, ".jsonl")
	if !ok {
		return nil
	}
	for _, pattern := range []string{"subagents/agent-*.jsonl", "subagents/workflows/*/agent-*.jsonl"} {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // only a bad pattern is an error
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// FindSubagent implements [agent.ConversationDecoder].
func (a Adapter) FindSubagent(transcript, subagent string) (string, bool) {
	for _, path := range a.SubagentTranscripts(transcript) {
		if filepath.Base(path) == "agent-"+subagent+".jsonl" {
			return path, true
		}
	}
	return "", false
}
