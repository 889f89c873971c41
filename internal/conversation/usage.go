package conversation

import (
	"cmp"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// usage adds up the last figure under each key. A key counts once in all
// of a session's files, since a subagent that is a fork copies its parent's lines.
type usage struct {
	// last is nil until a figure has been reported.
	last  map[uint64]tokens
	sum   tokens
	model string
}

type tokens struct{ input, cached, output int }

func (u *usage) add(figure *agent.Tokens, replier string) {
	u.model = cmp.Or(replier, u.model)
	if figure == nil {
		return
	}
	if u.last == nil {
		u.last = map[uint64]tokens{}
	}
	var old tokens
	if figure.Key != "" {
		key := hash(figure.Key)
		old, u.last[key] = u.last[key], tokens{figure.Input, figure.Cached, figure.Output}
	}
	u.sum.input += figure.Input - old.input
	u.sum.cached += figure.Cached - old.cached
	u.sum.output += figure.Output - old.output
}

// addSubagents takes a subagent's figure, unless that is an early copy of one that has been counted.
func (u *usage) addSubagents(figure *agent.Tokens) {
	if figure != nil && figure.Output >= u.last[hash(figure.Key)].output {
		u.add(figure, "")
	}
}

func (u *usage) total() *model.Usage {
	if u.last == nil {
		return nil
	}
	return &model.Usage{Model: u.model, InputTokens: u.sum.input, CachedTokens: u.sum.cached, OutputTokens: u.sum.output}
}
