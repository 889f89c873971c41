// Package config reads config.toml.
package config

import (
	"time"

	"github.com/agenttui/agenttui/model"
)

// OrphanAction is what the reaper does with an orphan's requests.
type OrphanAction string

// The reaper's actions.
const (
	OrphanQuarantine OrphanAction = "quarantine"
	OrphanDeny       OrphanAction = "deny"
)

// Config is every setting, with defaults filled in. A new setting is a field
// with a tag: a struct for a [table], and a slice of structs for [[tables]].
type Config struct {
	OrphanAfter         time.Duration `toml:"orphan_after"`
	OrphanAction        OrphanAction  `toml:"orphan_action"`
	RequestTimeout      time.Duration `toml:"request_timeout"`
	HiddenPromptTimeout time.Duration `toml:"hidden_prompt_timeout"`
	HoldUnwatched       bool          `toml:"hold_unwatched"` // hold a hidden prompt with nobody watching
	Retention           time.Duration `toml:"retention"`      // of history; zero keeps it for ever

	Listen        string                 `toml:"listen"`
	AgentCommands map[string]model.Agent `toml:"agent_commands"` // the agent that each wrapper runs
	Remotes       []string               `toml:"remotes"`        // each as [ParseRemote] reads it

	Theme string              `toml:"theme"` // "auto", "dark" or "light"
	ASCII bool                `toml:"ascii"`
	Mouse bool                `toml:"mouse"`
	Keys  map[string][]string `toml:"keys"` // by the name of the dashboard's action

	Bell           bool     `toml:"bell"`
	NotifyTerminal bool     `toml:"notify_terminal"`
	NotifyDesktop  bool     `toml:"notify_desktop"`
	NotifyCommand  []string `toml:"notify_command"` // a program and its arguments

	RemindAfter time.Duration `toml:"remind_after"` // zero sends no reminders
	AwayAfter   time.Duration `toml:"away_after"`   // zero runs NotifyCommand wherever the person is

	Mutes     []model.Mute `toml:"mute"`
	Commands  []Command    `toml:"command"`
	Worktrees Worktrees    `toml:"worktrees"`
}

// Default returns the settings of an empty file.
func Default() Config {
	return Config{
		OrphanAfter:         30 * time.Second,
		OrphanAction:        OrphanQuarantine,
		RequestTimeout:      time.Hour,
		HiddenPromptTimeout: 2 * time.Minute,
		Retention:           90 * 24 * time.Hour,
		AgentCommands:       map[string]model.Agent{},
		Theme:               "auto",
		Mouse:               true,
		Keys:                map[string][]string{},
		Bell:                true,
		NotifyTerminal:      true,
		NotifyDesktop:       true,
	}
}
