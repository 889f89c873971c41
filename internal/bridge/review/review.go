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

// Of reviews a call of the session that env describes. It reads the disk, so call it
// with no lock held.
func Of(content model.Content, env policy.Env) Review {
	review := Review{Warnings: policy.Analyse(content, env).Warnings}
	if content.File != nil {
		review.Diff, review.DiffNote = workspace.Diff(*content.File, env.For(content.Cwd).Absolute(content.File.Path))
	}
	return review
}
