// Package start makes a new session ready: it works out the agent's command
// line, and makes and sets up a worktree if one is wanted.
package start

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/client/launch"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// Agents returns those that can be started: first the ones on the PATH. An agent's program has its name.
func Agents() []model.Agent {
	var present, missing []model.Agent
	for _, adapter := range agents.All() {
		if _, err := exec.LookPath(string(adapter.Name())); err == nil {
			present = append(present, adapter.Name())
		} else {
			missing = append(missing, adapter.Name())
		}
	}
	return append(present, missing...)
}

// MainCheckout returns the main checkout of the project whose linked worktree dir is in, and otherwise dir.
func MainCheckout(dir string) string {
	if main := workspace.MainRoot(dir); main != "" {
		return main
	}
	return dir
}

// Starter starts sessions on this machine. It leaves the role check to its caller.
type Starter struct {
	Home      home.Home
	Worktrees config.Worktrees
}

// Started is a session that has been started.
type Started struct {
	Agent model.Agent `json:"agent"`
	// Dir is where it runs.
	Dir string `json:"dir"`
	// Branch is that of a new worktree, and Base the one that it was made from.
	Branch string `json:"branch,omitempty"`
	Base   string `json:"base,omitempty"`
	// Pane is set for a new window.
	Pane *model.Pane `json:"pane,omitempty"`
}

// InWindow starts a session in a new tmux window. It tells progress what it is doing, which is foreign text.
func (s Starter) InWindow(ctx context.Context, session model.NewSession, progress func(step string)) (started Started, err error) {
	if !launch.InTmux() {
		return Started{}, fmt.Errorf("%w; run: %s", launch.ErrOutsideTmux, asCommand(session))
	}
	err = s.start(ctx, session, progress, func(command launch.Command, ready Started) error {
		// Once tmux has been asked, only its answer tells whether there is a window.
		window, err := command.InWindow(context.WithoutCancel(ctx), session.Stay)
		started, started.Pane = ready, &window.Pane
		return err
	})
	return started, err
}

// asCommand returns the line that starts the same session in a terminal.
func asCommand(session model.NewSession) string {
	argv := []string{"agenttui", "new", "--agent", string(session.Agent), "--dir", session.Dir}
	if session.Branch != "" {
		argv = append(argv, "--worktree", session.Branch)
	}
	if session.Prompt != "" {
		argv = append(argv, "--", session.Prompt)
	}
	return shellquote.Line(argv...)
}

// Here replaces this process with a session, and so returns only if it fails. It calls announce just before.
func (s Starter) Here(ctx context.Context, session model.NewSession, progress func(step string), announce func(Started) error) error {
	return s.start(ctx, session, progress, func(command launch.Command, ready Started) error {
		if err := announce(ready); err != nil {
			return err
		}
		return command.Here()
	})
}

// start checks all that it can before it makes a worktree.
func (s Starter) start(ctx context.Context, session model.NewSession, progress func(string), run func(launch.Command, Started) error) error {
	argv, err := commandLine(session.Agent, session.Prompt)
	if err != nil {
		return err
	}
	command := launch.Command{Home: s.Home, Argv: argv, Dir: session.Dir, Name: session.Branch}
	if err := command.Check(); err != nil {
		return err
	}
	if session.Branch == "" {
		return run(command, Started{Agent: session.Agent, Dir: session.Dir})
	}
	return s.inWorktree(ctx, session, progress, func(dir, base string) error {
		command.Dir = dir
		return run(command, Started{Agent: session.Agent, Dir: dir, Branch: session.Branch, Base: base})
	})
}

func commandLine(name model.Agent, prompt string) ([]string, error) {
	if _, known := agents.Lookup(name); !known {
		return nil, fmt.Errorf("there is no agent called %q", name)
	}
	if strings.TrimSpace(prompt) == "" {
		return []string{string(name)}, nil
	}
	starter, ok := agents.Ability[agent.Starter](name)
	if !ok {
		return nil, fmt.Errorf("%s takes no first prompt", name)
	}
	return append([]string{string(name)}, starter.PromptArgs(prompt)...), nil
}
