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

// Config is every setting, with defaults filled in.
type Config struct {
	OrphanAfter         time.Duration
	OrphanAction        OrphanAction
	RequestTimeout      time.Duration
	HiddenPromptTimeout time.Duration
	// Retention is how long history is kept. Zero keeps it for ever.
	Retention time.Duration
	Listen    string
	// AgentCommands maps the name of a wrapper to the agent that it runs.
	AgentCommands map[string]model.Agent
	// Remotes are other machines, each in the form that [ParseRemote] reads.
	Remotes []string
	// Theme is "auto", "dark" or "light".
	Theme string
	ASCII bool
	Mouse bool
	// Keys rebinds the dashboard's actions, by name.
	Keys           map[string][]string
	Bell           bool
	NotifyTerminal bool
	NotifyDesktop  bool
	// NotifyCommand is a program and its arguments.
	NotifyCommand []string
}

// Default returns the settings of an empty file.
func Default() Config {
	return Config{
		OrphanAfter:         30 * time.Second,
		OrphanAction:        OrphanQuarantine,
		RequestTimeout:      time.Hour,
		HiddenPromptTimeout: 2 * time.Minute,
		Retention:           90 * 24 * time.Hour,
		Theme:               "auto",
		Mouse:               true,
		Bell:                true,
		NotifyTerminal:      true,
		NotifyDesktop:       true,
	}
}
