// Package review gathers what helps a person to judge a request: a diff against
// the file on disk, and warnings.
package review

import (
	"os"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// Review is the part of a [model.Detail] that does not come from the agent.
type Review struct {
	Diff, DiffNote string
	Warnings       []string
}

// Of reviews a call of the session in sessionCwd. It reads the disk, so call it
// with no lock held.
func Of(content model.Content, sessionCwd string) Review {
	env := policy.Env{Home: os.Getenv("HOME"), FollowLinks: workspace.FollowLinks, Exists: workspace.Exists}
	if filepath.IsAbs(sessionCwd) {
		env.Cwd, env.Root = sessionCwd, workspace.Root(workspace.FollowLinks(sessionCwd))
	}
	review := Review{Warnings: policy.Warnings(content, env)}
	if content.File != nil {
		review.Diff, review.DiffNote = workspace.Diff(*content.File, env.For(content.Cwd).Absolute(content.File.Path))
	}
	return review
}
