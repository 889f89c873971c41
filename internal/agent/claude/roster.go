package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	maxRosterBytes = 2 << 20
	maxForkDepth   = 256
)

// roster is CONFIG/daemon/roster.json. The file also has the workers'
// secrets, which have no field here and so are never kept.
type roster struct {
	Workers map[string]struct {
		Session  model.SessionID `json:"sessionId"`
		Dispatch struct {
			Launch struct {
				// Parent is a session's id, or the path of its transcript.
				Parent string `json:"sessionId"`
			} `json:"launch"`
		} `json:"dispatch"`
	} `json:"workers"`
}

// Ancestors implements [agent.ForkTracer]. A roster that is missing, malformed,
// huge, cyclic or not a regular file gives none.
func (Adapter) Ancestors(configDir string, id model.SessionID) []model.SessionID {
	if configDir == "" {
		return nil
	}
	data, err := safefile.ReadFile(filepath.Join(configDir, "daemon", "roster.json"), maxRosterBytes)
	var workers roster
	if err != nil || agent.DecodeObject(data, &workers) != nil {
		return nil
	}
	var ancestors []model.SessionID
	for child := id; len(ancestors) < maxForkDepth; {
		parent := workers.parent(child)
		if parent == "" || parent == child { // a plain resume names the session itself
			break
		}
		if parent == id || slices.Contains(ancestors, parent) {
			return nil
		}
		ancestors, child = append(ancestors, parent), parent
	}
	return ancestors
}

func (r roster) parent(id model.SessionID) model.SessionID {
	worker, found := r.Workers[shortID(string(id))]
	if !found || worker.Session != "" && worker.Session != id {
		// A worker keeps its key when its session takes a new id.
		found = false
		for _, other := range r.Workers {
			if other.Session == id {
				worker, found = other, true
			}
		}
	}
	if !found {
		return ""
	}
	parent := worker.Dispatch.Launch.Parent
	return model.SessionID(strings.TrimSuffix(parent[strings.LastIndexByte(parent, '/')+1:], transcriptExt))
}
