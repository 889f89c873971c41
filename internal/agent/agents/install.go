package agents

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/setup/settings"
)

// backupSuffix is chosen so that no agent loads the backup as hooks or as a plugin.
const backupSuffix = ".before-agenttui"

// Site is one agent's hook file on this machine.
type Site struct {
	agent.Installer
	File   agent.HookFile
	getenv agent.Getenv
}

// Sites returns where each agent's hooks go in this environment.
func Sites(getenv agent.Getenv) []Site {
	sites := make([]Site, len(table))
	for i, installer := range table {
		sites[i] = Site{Installer: installer, File: installer.HookFile(getenv), getenv: getenv}
	}
	return sites
}

// IsPresent reports whether the agent has a folder here, or a program on the PATH.
func (s Site) IsPresent() bool {
	if info, err := os.Stat(s.File.Dir); err == nil && info.IsDir() {
		return true
	}
	_, found := agent.FindProgram(s.getenv, string(s.Name()))
	return found
}

// Setup returns what the hooks are to be written with. It may ask the agent for its version.
func (s Site) Setup(ctx context.Context, binary, home string, hold time.Duration) agent.Setup {
	setup := agent.Setup{Command: agent.HookCommand{Binary: binary, Agent: s.Name(), Home: home}, Hold: hold}
	if versioned, ok := s.Installer.(agent.Versioned); ok {
		setup.Version = versioned.Version(ctx, s.getenv)
	}
	return setup
}

// Installed returns the command that the installed hooks run, or nil.
func (s Site) Installed() (*agent.HookCommand, error) {
	state, err := s.read()
	return state.command, err
}

// MissingEvents returns the events that an install with this setup would add.
func (s Site) MissingEvents(setup agent.Setup) []string {
	plan, _ := s.PlanInstall(setup) // one that cannot be made adds none
	present := s.File.Format.Events(plan.Before)
	return slices.DeleteFunc(s.File.Format.Events(plan.After), func(event string) bool { return slices.Contains(present, event) })
}

// Plan is an install or uninstall that has yet to be made.
type Plan struct {
	settings.Change
	// Backup is the copy of the file from before it had our hooks. The first
	// install makes it, and an uninstall that returns to it removes it.
	Backup settings.Change
}

// Apply carries the plan out, so that the backup exists whenever it is needed.
func (p Plan) Apply() error {
	if p.Backup.After == nil {
		if err := p.Change.Apply(); err != nil {
			return err
		}
		return p.Backup.Apply()
	}
	if err := p.Backup.Apply(); err != nil {
		return err
	}
	if err := p.Change.Apply(); err != nil {
		undo := settings.Change{Path: p.Backup.Path, Before: p.Backup.After, After: p.Backup.Before}
		return errors.Join(err, undo.Apply())
	}
	return nil
}

// PlanInstall works out how to add our hooks, or bring them up to date.
func (s Site) PlanInstall(setup agent.Setup) (Plan, error) {
	if !utf8.ValidString(setup.Command.Binary + setup.Command.Home) {
		return Plan{}, errors.New("the paths of agenttui and of its folder must be valid UTF-8 to go in a settings file")
	}
	state, err := s.read()
	if err != nil {
		return Plan{}, err
	}
	plan := state.unchanged
	if state.command == nil && plan.Before != nil {
		plan.Backup.After = plan.Before
	}
	if plan.After, err = s.File.Format.Install(plan.Before, plan.Backup.After, setup); err != nil {
		return Plan{}, s.inFile(err)
	}
	return plan, nil
}

// PlanUninstall works out how to take our hooks out again.
func (s Site) PlanUninstall() (Plan, error) {
	state, err := s.read()
	if err != nil || state.command == nil {
		return state.unchanged, err
	}
	plan := state.unchanged
	if plan.After, err = s.File.Format.Uninstall(plan.Before, plan.Backup.Before); err != nil {
		return Plan{}, s.inFile(err)
	}
	if plan.After != nil && bytes.Equal(plan.After, plan.Backup.Before) {
		plan.Backup.After = nil
	}
	return plan, nil
}

// diskState is what is on disk.
type diskState struct {
	unchanged Plan
	command   *agent.HookCommand
}

func (s Site) read() (diskState, error) {
	if s.getenv("HOME") == "" && !filepath.IsAbs(s.File.Path) {
		return diskState{}, fmt.Errorf("cannot find the settings of %s: $HOME is not set", s.Name())
	}
	file, err := unchanged(s.File.Path)
	if err != nil {
		return diskState{}, err
	}
	backup, err := unchanged(s.File.Path + backupSuffix)
	if err != nil {
		return diskState{}, err
	}
	command, err := s.File.Format.Installed(file.Before)
	if err != nil {
		return diskState{}, s.inFile(err)
	}
	return diskState{Plan{Change: file, Backup: backup}, command}, nil
}

func unchanged(path string) (settings.Change, error) {
	content, err := settings.Read(path)
	return settings.Change{Path: path, Before: content, After: content}, err
}

func (s Site) inFile(cause error) error { return fmt.Errorf("%s: %w", s.File.Path, cause) }
