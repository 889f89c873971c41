package timeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Past is where a session on the timeline left its work.
type Past struct {
	Key             model.SessionKey
	Cwd, Transcript string
}

// Find completes a key as [model.Board.FindSession] does: with no agent, its id may be a unique prefix.
func (l *Log) Find(key model.SessionKey) (past Past, found bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	exact, prefixed := map[model.SessionKey]Past{}, map[model.SessionKey]Past{}
	// The latest turn comes last, and so counts: a call may have run in another folder than its session's.
	for _, it := range slices.Concat(l.entries.allowed, l.entries.notable, l.entries.turns) {
		of, matches := it.Key(), exact
		switch {
		case of == key:
		case key.Agent != "" || key.ID == "":
			continue
		case of.ID == key.ID || of.Qualified() == string(key.ID):
		case strings.HasPrefix(string(of.ID), string(key.ID)):
			matches = prefixed
		default:
			continue
		}
		matches[of] = Past{Key: of, Cwd: cmp.Or(it.Cwd, matches[of].Cwd), Transcript: cmp.Or(it.Transcript, matches[of].Transcript)}
	}
	if len(exact) > 1 {
		return Past{}, false, fmt.Errorf("%w: %d agents had a session %q; write it as AGENT:ID", model.ErrInvalid, len(exact), key.ID)
	}
	if len(exact) == 0 && len(prefixed) > 1 {
		return Past{}, false, fmt.Errorf("%w: %q is the start of %d sessions on the timeline; give more of the id", model.ErrInvalid, key.ID, len(prefixed))
	}
	if all := slices.AppendSeq(slices.Collect(maps.Values(exact)), maps.Values(prefixed)); len(all) > 0 {
		return all[0], true, nil
	}
	return Past{}, false, nil
}
