package health

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const (
	// maxDriftNames bounds the names that are counted apart. Further ones are counted as otherNames.
	maxDriftNames = 200
	otherNames    = "(others)"
	// maxVersions is far more sessions than ever live at once.
	maxVersions     = 4096
	maxVersionBytes = 40
)

// Drift counts what the adapters did not know, by agent and version. The zero
// value is ready, and safe for concurrent use.
type Drift struct {
	mu sync.Mutex
	// versions are remembered because a hook's payload gives none, while the session's files do.
	versions map[model.SessionKey]string
	counts   map[driftKey]model.Drift
}

type driftKey struct {
	agent   model.Agent
	version string
	agent.Unknown
}

// Count notes what was found in something that a session sent or wrote.
func (d *Drift) Count(session model.SessionKey, found agent.Drift) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.counts == nil {
		d.counts, d.versions = map[driftKey]model.Drift{}, map[model.SessionKey]string{}
	}
	version := cmp.Or(shortLine(found.Version, maxVersionBytes), d.versions[session])
	if version != "" && session.ID != "" {
		if len(d.versions) == maxVersions {
			clear(d.versions) // a live session soon gives its own again
		}
		d.versions[session] = version
	}
	for _, unknown := range found.Unknown {
		unknown.Name = shortLine(unknown.Name, maxTextBytes)
		key := driftKey{session.Agent, version, unknown}
		if _, counted := d.counts[key]; !counted && len(d.counts) >= maxDriftNames {
			key.version, key.Name = "", otherNames
		}
		d.counts[key] = model.Drift{
			Agent: key.agent, Version: key.version, Kind: key.Kind, Name: key.Name,
			Count: d.counts[key].Count + 1, At: time.Now(),
		}
	}
}

// List returns the counts, ordered by agent, version, kind and name. It is never nil.
func (d *Drift) List() []model.Drift {
	d.mu.Lock()
	defer d.mu.Unlock()
	list := slices.AppendSeq([]model.Drift{}, maps.Values(d.counts))
	slices.SortFunc(list, func(a, b model.Drift) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return list
}
