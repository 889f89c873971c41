package claude

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/model"
)

var (
	_ agent.Installer = Adapter{}
	_ agent.Versioned = Adapter{}
)

// firstApproving is the first version with a permission hook. It is assumed
// when the version is unknown.
var firstApproving = agent.Release{2, 0, 45}

// firstIgnoringUnknownEvents is the first version in which an unknown event does
// not make it ignore the whole settings file.
var firstIgnoringUnknownEvents = agent.Release{2, 1, 101}

// hookEvents are the events that change a row, each with the first version known to accept it.
var hookEvents = []struct {
	name  string
	since agent.Release
}{
	{"SessionStart", agent.Release{1, 0, 62}},
	{"UserPromptSubmit", agent.Release{1, 0, 54}},
	{"PreToolUse", agent.Release{1, 0, 38}},
	{permissionRequest, firstApproving},
	{"PermissionDenied", agent.Release{2, 1, 89}},
	{"PostToolUse", agent.Release{1, 0, 38}},
	{"PostToolUseFailure", firstIgnoringUnknownEvents},
	{"Notification", agent.Release{1, 0, 38}},
	{"Elicitation", agent.Release{2, 1, 76}},
	{"ElicitationResult", agent.Release{2, 1, 76}},
	{"PreCompact", agent.Release{1, 0, 48}},
	{"Stop", agent.Release{1, 0, 38}},
	{"StopFailure", agent.Release{2, 1, 78}},
	{"SubagentStop", firstApproving}, // it is older, but of use only where subagents ask
	{"SessionEnd", agent.Release{1, 0, 85}},
}

// HookFile implements [agent.Installer].
func (a Adapter) HookFile(getenv agent.Getenv) agent.HookFile {
	dir := a.ConfigDir(getenv)
	return agent.HookFile{
		Dir:    dir,
		Path:   filepath.Join(dir, "settings.json"),
		Format: agent.SharedFormat{Agent: a.Name(), Syntax: settings.PlainJSON, Hooks: hooksFor},
		Advice: installAdvice,
	}
}

func hooksFor(setup agent.Setup) []settings.Hook {
	version, known := agent.ParseRelease(setup.Version)
	if !known {
		version = firstApproving
	}
	var hooks []settings.Hook
	for _, event := range hookEvents {
		if version.Before(event.since) {
			continue
		}
		timeout := agent.StatusTimeout
		if event.name == permissionRequest {
			timeout = setup.PermissionTimeout()
		}
		hooks = append(hooks, settings.Hook{Event: event.name, Command: setup.Command.Line(), Timeout: int(timeout / time.Second)})
	}
	return hooks
}

func installAdvice(setup agent.Setup) string {
	version, known := agent.ParseRelease(setup.Version)
	switch {
	case !known:
		return fmt.Sprintf("Claude Code's version is unknown, so only the events of %s were added.\nAn older version would ignore the whole file. With `claude` on the PATH, install again to add the rest.", firstApproving)
	case version.Before(firstApproving):
		return fmt.Sprintf("Claude Code %s cannot take approvals from a hook. Upgrade to %s or later, and install again.", version, firstApproving)
	default:
		return ""
	}
}

// Obstacles implements [agent.Installer].
func (a Adapter) Obstacles(getenv agent.Getenv) []agent.Obstacle {
	return agent.DisableAllHooks(a.HookFile(getenv).Path, settings.PlainJSON)
}

// Greeting implements [agent.Installer].
func (Adapter) Greeting(session model.SessionID) agent.HookCall {
	return agent.SessionStart(session)
}
