package codex

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

const (
	// maxNesting bounds the way up from a subagent of a subagent to the session.
	maxNesting = 8
	// maxFirstLine bounds a rollout's first line, which has the model's instructions.
	maxFirstLine = 1 << 20
)

// FindSubagent implements [agent.ConversationDecoder]. All threads lie in the same
// folders, so a rollout counts only if its first line leads back to the session.
func (Adapter) FindSubagent(transcript, subagent string) (string, bool) {
	session, _ := threadOf(transcript)
	found := findRollout(transcript, subagent)
	for path, depth := found, 0; path != "" && depth < maxNesting; depth++ {
		_, parent := threadOf(path)
		if parent == "" {
			break
		}
		if parent == session {
			return found, true
		}
		path = findRollout(transcript, parent)
	}
	return "", false
}

// findRollout looks for a thread beside a rollout, and then in the other days of sessions/YYYY/MM/DD.
func findRollout(beside, thread string) string {
	name, day := "rollout-*-"+thread+".jsonl", filepath.Dir(beside)
	if names, _ := fs.Glob(os.DirFS(day), name); len(names) > 0 {
		return filepath.Join(day, names[0])
	}
	if sessions := filepath.Join(day, "..", "..", ".."); filepath.Base(sessions) == "sessions" {
		if names, _ := fs.Glob(os.DirFS(sessions), "*/*/*/"+name); len(names) > 0 {
			return filepath.Join(sessions, names[0])
		}
	}
	return ""
}

// threadOf returns a rollout's thread, and the one that spawned it. Either is empty if the file does not say.
func threadOf(rollout string) (id, parent string) {
	file, _, err := safefile.Open(rollout)
	if err != nil {
		return "", ""
	}
	defer file.Close()
	var first struct {
		Payload struct {
			ID     string `json:"id"`
			Source struct {
				Subagent struct {
					Spawn struct {
						Parent string `json:"parent_thread_id"`
					} `json:"thread_spawn"`
				} `json:"subagent"`
			} `json:"source"`
		} `json:"payload"`
	}
	_ = json.NewDecoder(io.LimitReader(file, maxFirstLine)).Decode(&first) // the source of a session is a string
	return first.Payload.ID, first.Payload.Source.Subagent.Spawn.Parent
}
