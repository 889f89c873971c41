// Package review gathers what helps a person to judge a request: a diff against
// the file on disk, and warnings.
package review

import (
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// Review is the part of a [model.Detail] that does not come from the agent.
type Review struct {
	Diff, DiffNote string
	Warnings       []string
}

// Diff compares a call's change with the file on disk, or says in a note why it cannot. It
// takes the session that env describes. It reads the disk, so call it with no lock held.
func Diff(content model.Content, env policy.Env) (diff, note string) {
	if content.File == nil {
		return "", ""
	}
	return workspace.Diff(*content.File, env.For(content.Cwd).Absolute(content.File.Path))
}
