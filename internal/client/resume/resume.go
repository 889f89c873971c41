package resume

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/client/launch"
	"github.com/agenttui/agenttui/internal/pane/jump"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// startingTime is how long to wait for a new window's process, or for a new bridge to place a session.
const startingTime = 2 * time.Second

// InWindow resumes a session in a new tmux window. If the session is running,
// it takes the person to it instead, and reports that.
func (s Sessions) InWindow(ctx context.Context, session model.PastSession) (wasRunning bool, err error) {
	return s.unlessRunning(ctx, session, func(command launch.Command) error {
		window, err := command.InWindow(ctx, false)
		if err != nil {
			return err
		}
		s.started(ctx, opened{session.Key(), agentIn(ctx, window), &window.Pane})
		return nil
	})
}

// Here is [Sessions.InWindow] for outside tmux: this process becomes the agent.
func (s Sessions) Here(ctx context.Context, session model.PastSession) (wasRunning bool, err error) {
	return s.unlessRunning(ctx, session, func(command launch.Command) error {
		self, err := proc.Read(os.Getpid())
		if err := errors.Join(err, command.Check()); err != nil {
			return err
		}
		s.started(ctx, opened{Session: session.Key(), Process: self.Process})
		return command.Here() // which closes the lock's file
	})
}

// unlessRunning calls start under the lock, or else goes to the session.
func (s Sessions) unlessRunning(ctx context.Context, session model.PastSession, start func(launch.Command) error) (wasRunning bool, err error) {
	unlock, err := lock(ctx, s.Home)
	if err != nil {
		return false, err
	}
	defer unlock()
	snapshot, err := s.Client.Snapshot(ctx)
	if err != nil {
		return false, fmt.Errorf("ask the bridge whether the session is running: %w", err)
	}
	if row, runs := s.running(snapshot.Sessions, readOpened(s.Home))[session.Key()]; runs {
		return true, s.goTo(ctx, row)
	}
	argv, err := commandLine(session.Key())
	if err := errors.Join(err, checkFolder(session)); err != nil {
		return false, err
	}
	return false, start(launch.Command{Home: s.Home, Argv: argv, Dir: session.Cwd})
}

// started notes a session's new process. A row that an operator has set aside would hide it until its next prompt.
func (s Sessions) started(ctx context.Context, note opened) {
	noteOpened(s.Home, note)
	_ = s.Client.Restore(ctx, note.Session) // most are not in quarantine
}

func commandLine(key model.SessionKey) ([]string, error) {
	resumer, resumes := agents.Ability[agent.Resumer](key.Agent)
	switch {
	case !resumes:
		return nil, fmt.Errorf("agenttui does not know how %s resumes a session", key.Agent)
	case !agent.IsPlainID(key.ID):
		return nil, fmt.Errorf("%q is no id to give %s", key.ID, key.Agent)
	default:
		return resumer.ResumeCommand(key.ID), nil
	}
}

func checkFolder(session model.PastSession) error {
	if !filepath.IsAbs(session.Cwd) {
		return errors.New("its folder is not known")
	}
	if _, err := os.Stat(session.Cwd); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("its folder is gone: %s. To resume it, make that folder or worktree again", session.Cwd)
	}
	return nil
}

// agentIn returns the process that a new window runs. That is not the pane's own
// shell, which stays to show an agent's error, unless the agent has yet to start.
func agentIn(ctx context.Context, window launch.Window) model.Process {
	ctx, cancel := context.WithTimeout(ctx, startingTime)
	defer cancel()
	shell, _ := proc.Read(window.PID) // a window that has closed has no process to note
	found := shell
	await(ctx, func() bool {
		if children := proc.Children(shell.PID); len(children) > 0 {
			found, _ = proc.Read(children[0])
		}
		return found != shell || !proc.Alive(shell.Process)
	})
	return found.Process
}

// goTo takes the person to a session that is running, or else says where that is.
func (s Sessions) goTo(ctx context.Context, row model.Session) error {
	if row.Pane == nil && len(row.Attach) == 0 && row.State == "" {
		row = s.awaitRow(ctx, row)
	}
	if err := jump.Jump(ctx, row); err != nil {
		return fmt.Errorf("it is already running, as process %d, but %w", row.PID, err)
	}
	_ = s.Client.Visit(ctx, row.Key()) // one that has yet to report has no row to mark as seen
	return nil
}

// awaitRow gives a bridge that has just started the time to find a session and its pane.
func (s Sessions) awaitRow(ctx context.Context, row model.Session) model.Session {
	ctx, cancel := context.WithTimeout(ctx, startingTime)
	defer cancel()
	await(ctx, func() bool {
		if found, err := s.Client.Locate(ctx, row.Key()); err == nil && found.Alive {
			row = found
		}
		return row.Pane != nil
	})
	return row
}

// await returns once done is true, or ctx has ended.
func await(ctx context.Context, done func() bool) {
	for !done() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}
