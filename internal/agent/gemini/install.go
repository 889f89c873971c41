package gemini

import (
	"path/filepath"
	"slices"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/model"
)

// hookName is how our hooks appear in Gemini CLI's /hooks.
const hookName = "agenttui"

// HookFile implements [agent.Installer].
func (a Adapter) HookFile(getenv agent.Getenv) agent.HookFile {
	dir := filepath.Join(agent.Folder(getenv, "GEMINI_CLI_HOME", ""), ".gemini")
	return agent.HookFile{
		Dir:    dir,
		Path:   filepath.Join(dir, "settings.json"),
		Format: agent.SharedFormat{Agent: a.Name(), Syntax: settings.CommentedJSON, Hooks: hooksFor},
		Advice: func(agent.Setup) string {
			return "Restart Gemini CLI. It runs hooks only in folders that you trust, and its requests are answered in its pane."
		},
	}
}

func hooksFor(setup agent.Setup) []settings.Hook {
	var hooks []settings.Hook
	for _, event := range []string{"SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"} {
		hooks = append(hooks, settings.Hook{Event: event, Name: hookName, Command: setup.Command.Line(), Timeout: int(agent.StatusTimeout.Milliseconds())})
	}
	return hooks
}

// Obstacles implements [agent.Installer].
func (a Adapter) Obstacles(getenv agent.Getenv) []agent.Obstacle {
	type switches struct {
		Hooks struct {
			Enabled  *bool    `json:"enabled"`
			Disabled []string `json:"disabled"`
		} `json:"hooksConfig"`
	}
	path := a.HookFile(getenv).Path
	switch hooks := settings.Peek[switches](path, settings.CommentedJSON).Hooks; {
	case hooks.Enabled != nil && !*hooks.Enabled:
		return []agent.Obstacle{{Problem: "hooksConfig.enabled is false in " + path, Fix: "Remove that key."}}
	case slices.Contains(hooks.Disabled, hookName):
		return []agent.Obstacle{{Problem: "hooksConfig.disabled lists " + hookName + " in " + path, Fix: "Remove it from that list."}}
	default:
		return nil
	}
}

// Greeting implements [agent.Installer].
func (Adapter) Greeting(session model.SessionID) agent.HookCall { return agent.SessionStart(session) }
