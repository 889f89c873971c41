package conversation

import (
	"slices"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// These are how many of a file's latest replies can still get a new figure. A subagent
// writes one reply at a time, but older versions mix theirs into the session's own file.
const (
	openReplies           = 256
	openRepliesOfSubagent = 8
)

// usage adds up the last figure under each key. A key counts once in all
// of a session's files, since a subagent that is a fork copies its parent's lines.
//
// A reply's lines are written close together, so a key that returns much later is a copy.
// Only the latest keys therefore keep their figures, and any other takes eight bytes.
type usage struct {
	// open is nil until a figure has been reported.
	open map[uint64]tokens
	// closed is sorted.
	closed []uint64
	sum    tokens
	model  string
}

type tokens struct{ input, cached, output int }

// openKeys are the open keys that came first in one file, oldest first.
type openKeys []uint64

// add takes a figure from a file. A subagent's may be an early copy of one that has been counted.
func (u *usage) add(figure agent.Tokens, file *openKeys, ofSubagent bool) {
	if u.open == nil {
		u.open = map[uint64]tokens{}
	}
	var old tokens
	if figure.Key != "" {
		key := hash(figure.Key)
		var isOpen bool
		if old, isOpen = u.open[key]; !isOpen {
			if _, isClosed := slices.BinarySearch(u.closed, key); isClosed {
				return
			}
			u.makeRoom(file, ofSubagent)
			*file = append(*file, key)
		}
		if ofSubagent && figure.Output < old.output {
			return
		}
		u.open[key] = tokens{figure.Input, figure.Cached, figure.Output}
	}
	u.sum.input += figure.Input - old.input
	u.sum.cached += figure.Cached - old.cached
	u.sum.output += figure.Output - old.output
}

// makeRoom closes a file's oldest key, if it has as many open as it may.
func (u *usage) makeRoom(file *openKeys, ofSubagent bool) {
	limit := openReplies
	if ofSubagent {
		limit = openRepliesOfSubagent
	}
	if len(*file) < limit {
		return
	}
	oldest := (*file)[0]
	*file = slices.Delete(*file, 0, 1)
	delete(u.open, oldest)
	at, _ := slices.BinarySearch(u.closed, oldest)
	u.closed = slices.Insert(u.closed, at, oldest)
}

func (u *usage) total() *model.Usage {
	if u.open == nil {
		return nil
	}
	return &model.Usage{Model: u.model, InputTokens: u.sum.input, CachedTokens: u.sum.cached, OutputTokens: u.sum.output}
}
