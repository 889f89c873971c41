package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/model"
)

// Installer is an adapter that can make its agent call the hook.
type Installer interface {
	Adapter
	// HookFile says where the hooks go in this environment.
	HookFile(getenv Getenv) HookFile
	// Obstacles reads the agent's settings for what keeps installed hooks from running.
	Obstacles(getenv Getenv) []Obstacle
	// Greeting is the call that the agent makes when a session starts.
	Greeting(session model.SessionID) HookCall
}

// SessionStart returns a session's start in the form that several agents share.
func SessionStart(session model.SessionID) HookCall {
	return HookCall{Payload: fmt.Appendf(nil, `{"hook_event_name":"SessionStart","source":"startup","session_id":%q}`, session)}
}

// Versioned is an installer whose hooks depend on the agent's version.
type Versioned interface {
	// Version returns the version that is installed here, or nothing if it cannot tell.
	Version(ctx context.Context, getenv Getenv) string
}

// Obstacle is a setting that turns hooks off, and how to mend it.
type Obstacle struct{ Problem, Fix string }

// DisableAllHooks looks for the setting of that name in a file.
func DisableAllHooks(path string, syntax settings.Syntax) []Obstacle {
	type switches struct {
		Disabled bool `json:"disableAllHooks"`
	}
	if !settings.Peek[switches](path, syntax).Disabled {
		return nil
	}
	return []Obstacle{{Problem: "disableAllHooks is true in " + path, Fix: "Remove that key."}}
}

// Setup is what an installer needs to know to write the hooks.
type Setup struct {
	Command HookCommand
	// Hold is the longest that the bridge holds a request.
	Hold time.Duration
	// Version is the agent's, if known.
	Version string
}

// PermissionTimeout is the time limit for a hook that waits for a decision. It
// is in whole days, so that an ordinary change of request_timeout needs no new
// install, and within the 2³¹ ms that a JavaScript timer can count.
func (s Setup) PermissionTimeout() time.Duration {
	const day = 24 * time.Hour
	return (min(s.Hold, 23*day) + time.Minute).Truncate(day) + day
}

// StatusTimeout is the time limit for a hook that waits for nothing.
const StatusTimeout = 10 * time.Second

// HookFile is the one file through which an agent calls the hook.
type HookFile struct {
	// Dir is the agent's own folder, which shows that the agent is in use.
	Dir    string
	Path   string
	Format Format
	// Advice says what is left for the person to do or know after an install.
	Advice func(Setup) string
}

// Format puts our hooks into a file, and takes them out. Its methods are pure.
// original is the file from before the first install, and nil stands for no file.
type Format interface {
	Install(file, original []byte, setup Setup) ([]byte, error)
	Uninstall(file, original []byte) ([]byte, error)
	// Installed returns the command that the file's hooks run, or nil.
	Installed(file []byte) (*HookCommand, error)
	// Events returns the events that the file has our hook for, if it lists them.
	Events(file []byte) []string
}

// Folder returns the folder that an environment variable names, or else the
// one at this path in the user's home.
func Folder(getenv Getenv, variable, inHome string) string {
	if dir := getenv(variable); dir != "" {
		return dir
	}
	return filepath.Join(getenv("HOME"), inHome)
}

// FindProgram looks for a program on the PATH of this environment alone.
func FindProgram(getenv Getenv, name string) (string, bool) {
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return path, true
		}
	}
	return "", false
}

// SharedFormat is a settings file that has the user's hooks beside ours.
type SharedFormat struct {
	Agent  model.Agent
	Syntax settings.Syntax
	Hooks  func(Setup) []settings.Hook
}

func (f SharedFormat) table() settings.HookTable {
	return settings.HookTable{Syntax: f.Syntax, IsOurs: func(line string) bool {
		command := ParseHookCommand(line)
		return command != nil && command.Agent == f.Agent
	}}
}

// Install implements [Format].
func (f SharedFormat) Install(file, original []byte, setup Setup) ([]byte, error) {
	return f.table().Set(file, original, f.Hooks(setup))
}

// Uninstall implements [Format].
func (f SharedFormat) Uninstall(file, original []byte) ([]byte, error) {
	return f.table().Set(file, original, nil)
}

// Installed implements [Format].
func (f SharedFormat) Installed(file []byte) (*HookCommand, error) {
	entries, err := f.Entries(file)
	if len(entries) == 0 {
		return nil, err
	}
	return ParseHookCommand(entries[0].Command), nil
}

// Events implements [Format].
func (f SharedFormat) Events(file []byte) []string {
	entries, _ := f.Entries(file) // a broken file has none
	events := make([]string, len(entries))
	for i, entry := range entries {
		events[i] = entry.Event
	}
	return events
}

// Entries returns our hooks in the file.
func (f SharedFormat) Entries(file []byte) ([]settings.Entry, error) { return f.table().Entries(file) }

// OwnFormat is a file that is wholly ours, in a folder that the agent reads.
type OwnFormat struct {
	Render func(Setup) []byte
	// Parse returns the command in a rendered file, and nil for any other file.
	Parse func(file []byte) *HookCommand
}

// Install implements [Format].
func (f OwnFormat) Install(file, _ []byte, setup Setup) ([]byte, error) {
	if len(bytes.TrimSpace(file)) > 0 && f.Parse(file) == nil {
		return nil, errors.New("this file holds something that agenttui did not write; move that to another file")
	}
	return f.Render(setup), nil
}

// Uninstall implements [Format].
func (f OwnFormat) Uninstall(file, original []byte) ([]byte, error) {
	if f.Parse(file) == nil {
		return file, nil
	}
	return original, nil
}

// Installed implements [Format].
func (f OwnFormat) Installed(file []byte) (*HookCommand, error) { return f.Parse(file), nil }

// Events implements [Format].
func (OwnFormat) Events([]byte) []string { return nil }
