package review

import (
	"os"
	"path/filepath"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// Env returns the real file system, as a session in sessionCwd sees it. That may
// be empty. It reads the disk, so call it with no lock held.
func Env(folder home.Home, sessionCwd string) policy.Env {
	env := policy.Env{Home: os.Getenv("HOME"), FollowLinks: workspace.FollowLinks, Exists: workspace.Exists, List: workspace.List, Walk: workspace.Walk}
	if folder.Dir != "" {
		// Each file can be a link into a project of dotfiles.
		for _, own := range []string{folder.Dir, filepath.Dir(folder.Config), folder.Config, folder.Rules()} {
			env.Own = append(env.Own, workspace.FollowLinks(own))
		}
	}
	if filepath.IsAbs(sessionCwd) {
		env.Cwd, env.Root = sessionCwd, workspace.Root(workspace.FollowLinks(sessionCwd))
		env.MainRoot = workspace.MainRoot(env.Root)
	}
	return env
}

// Asker describes a session to the rules.
func Asker(key model.SessionKey, now time.Time) rules.Asker {
	_, sandboxed := agents.Ability[agent.Sandboxed](key.Agent)
	return rules.Asker{Session: key, Sandboxed: sandboxed, Now: now}
}
