package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/safefile"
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

// FindSubagent implements [agent.ConversationDecoder]. It also takes the id of the call that started the subagent.
func (a Adapter) FindSubagent(transcript, subagent string) (string, bool) {
	paths := a.SubagentTranscripts(transcript)
	at := slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == "agent-"+subagent+".jsonl" })
	if at < 0 {
		at = slices.IndexFunc(paths, func(path string) bool { return startingCall(path) == subagent })
	}
	if at < 0 {
		return "", false
	}
	return paths[at], true
}

// startingCall returns the id of the call that started a subagent. Older versions do not write it down.
func startingCall(transcript string) string {
	const maxBytes = 64 << 10
	var meta struct {
		Call string `json:"toolUseId"`
	}
	data, _ := safefile.ReadFile(strings.TrimSuffix(transcript, ".jsonl")+".meta.json", maxBytes)
	_ = agent.DecodeObject(data, &meta) // a missing or broken file names no call
	return meta.Call
}
