package codex

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/model"
)

// sessionEndTimeout is the most that Codex allows a hook as a session is torn down.
const sessionEndTimeout = 3 * time.Second

// HookFile implements [agent.Installer].
func (a Adapter) HookFile(getenv agent.Getenv) agent.HookFile {
	dir := agent.Folder(getenv, "CODEX_HOME", ".codex")
	return agent.HookFile{
		Dir:    dir,
		Path:   filepath.Join(dir, "hooks.json"),
		Format: a.format(),
		Advice: func(agent.Setup) string {
			return "Codex skips a new or changed hook until you trust it in /hooks. The trust lasts through upgrades of agenttui."
		},
	}
}

func (a Adapter) format() agent.SharedFormat {
	return agent.SharedFormat{Agent: a.Name(), Syntax: settings.PlainJSON, Hooks: hooksFor}
}

// hooksFor must keep writing the same entries: Codex's trust is a hash of their
// command, time-out and status message. Codex ignores events that it lacks.
func hooksFor(setup agent.Setup) []settings.Hook {
	hook := func(event string, timeout time.Duration, status string) settings.Hook {
		return settings.Hook{Event: event, Command: setup.Command.Line(), Timeout: int(timeout / time.Second), Status: status}
	}
	return []settings.Hook{
		hook("SessionStart", agent.StatusTimeout, ""),
		hook("UserPromptSubmit", agent.StatusTimeout, ""),
		hook("PreToolUse", agent.StatusTimeout, ""),
		hook(permissionRequest, setup.PermissionTimeout(), "Waiting for an answer in agenttui"),
		hook("PostToolUse", agent.StatusTimeout, ""),
		hook("Stop", agent.StatusTimeout, ""),
		hook("SubagentStop", agent.StatusTimeout, ""),
		hook("Interrupt", sessionEndTimeout, ""),
		hook("SessionEnd", sessionEndTimeout, ""),
	}
}

// config is the part of Codex's config.toml that governs hooks.
type config struct {
	Features struct {
		Hooks   *bool `toml:"hooks"`
		OldName *bool `toml:"codex_hooks"`
	} `toml:"features"`
	Hooks struct {
		// State is keyed by FILE:EVENT:GROUP:HANDLER.
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool  `toml:"enabled"`
		} `toml:"state"`
	} `toml:"hooks"`
}

// Obstacles implements [agent.Installer]. It can tell that our permission hook was
// never trusted, but not that it has changed since it was.
func (a Adapter) Obstacles(getenv agent.Getenv) []agent.Obstacle {
	hookFile := a.HookFile(getenv)
	path := filepath.Join(hookFile.Dir, "config.toml")
	file, _ := settings.Read(path)
	var conf config
	if toml.Unmarshal([]byte(strings.TrimPrefix(string(file), "\ufeff")), &conf) != nil {
		return nil // Codex reports its own broken config
	}
	for _, enabled := range []*bool{conf.Features.Hooks, conf.Features.OldName} {
		if enabled != nil && !*enabled {
			return []agent.Obstacle{{Problem: "hooks are turned off under [features] in " + path, Fix: "Remove that line."}}
		}
	}
	obstacle := agent.Obstacle{Problem: "Codex has not been told to trust them", Fix: "Start Codex, run /hooks and trust agenttui's hooks."}
	place := a.permissionPlace(hookFile.Path)
	for key, state := range conf.Hooks.State {
		source, isOurs := strings.CutSuffix(key, ":permission_request:"+place)
		if !isOurs || state.TrustedHash == "" || !settings.IsSameFile(source, hookFile.Path) {
			continue
		}
		if state.Enabled == nil || *state.Enabled {
			return nil
		}
		obstacle = agent.Obstacle{Problem: "the permission hook is turned off in " + path, Fix: "Start Codex, run /hooks and turn it on."}
	}
	return []agent.Obstacle{obstacle}
}

// permissionPlace returns GROUP:HANDLER for our permission hook, which comes after any of the user's.
func (a Adapter) permissionPlace(path string) string {
	file, _ := settings.Read(path)
	entries, _ := a.format().Entries(file) // a broken file has a check of its own
	for _, entry := range entries {
		if entry.Event == permissionRequest {
			return fmt.Sprintf("%d:%d", entry.Group, entry.Handler)
		}
	}
	return "0:0"
}

// Greeting implements [agent.Installer].
func (Adapter) Greeting(session model.SessionID) agent.HookCall { return agent.SessionStart(session) }
