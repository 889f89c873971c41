package custom

import (
	"context"
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/sys/child"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// A notice tells of this many lines of a failure's output, each cut to this width.
const failureLines, lineWidth = 3, 120

// job is one command for one session.
type job struct {
	runner  *Runner
	command Command
	row     *rowset.Row
	// program is set once the job is prepared.
	program child.Program
}

type jobID struct {
	command string
	session model.SessionKey
}

func (j job) id() jobID { return jobID{j.command.Name, j.row.Key()} }

func (j job) title() string { return j.command.Name + " for " + j.runner.env.Store.Name(j.row) }

func (j job) whyOff() string {
	if j.runner.running[j.id()] {
		return j.title() + " is still running"
	}
	if j.command.Check != nil {
		if err := j.command.Check(j.row.Session); err != nil {
			return "Cannot run " + j.command.Name + ": " + err.Error()
		}
	}
	return ""
}

// prepare finds out, away from the loop, what would run and whether it may. Then it asks, or starts.
func (j job) prepare() tea.Cmd {
	env := j.runner.env
	client, top := env.Store.Machine("").Client, env.Stack.Top()
	return loop.Call(env.Loop, func(ctx context.Context) (child.Program, error) {
		// The store does not know this just after it connects, and no bridge stands between us and the command.
		if info, err := client.Info(ctx); err != nil {
			return child.Program{}, err
		} else if info.ReadOnly != "" {
			return child.Program{}, errors.New("this dashboard is read-only: " + info.ReadOnly)
		}
		argv, variables, err := j.command.Expand(j.row.Session)
		if err != nil {
			return child.Program{}, err
		}
		program := child.Program{Argv: argv, Dir: j.row.Cwd, Env: variables}
		return program, program.Check()
	}, func(program child.Program, err error) tea.Cmd {
		switch j.program = program; {
		case err != nil:
			env.Notice.Fail("Cannot run "+j.command.Name, err)
		case j.command.Background && !j.command.Confirm:
			return j.start()
		case env.Stack.Top() != top: // it would take the keys that are meant for what has opened since
			env.Notice.Warn(keyguard.Changed.Why())
		case j.command.Confirm:
			env.Stack.Open(newConfirmation(j))
		default:
			return j.start()
		}
		return nil
	})
}

func (j job) start() tea.Cmd {
	switch {
	case j.command.Background:
		return j.inBackground()
	case j.command.Popup != nil:
		return j.inPopup()
	default:
		return j.inForeground()
	}
}

func (j job) inForeground() tea.Cmd {
	back := j.runner.env.Away()
	return tty.HandOver(func(ctx context.Context) error { return j.program.InForeground(ctx, j.command.Pause) }, func(err error) tea.Msg {
		return loop.Result(screen.Do(func() {
			if back(); err != nil {
				j.runner.env.Notice.Fail(j.title()+" failed", err)
			}
		}))
	})
}

func (j job) inPopup() tea.Cmd {
	l := j.runner.env.Loop
	untilQuit := l.Context() // a call's own context would end while the person is still in the popup
	return loop.Attempt(l, func(context.Context) error {
		return j.command.Popup(untilQuit, j.program.Dir, j.program.Argv, j.program.Env)
	}, func(err error) tea.Cmd {
		if err != nil {
			return j.inForeground()
		}
		return func() tea.Msg { return tea.ResumeMsg{} } // what it covered has not been seen, so the key guard starts again
	})
}

func (j job) inBackground() tea.Cmd {
	env, title := j.runner.env, j.title()
	j.runner.running[j.id()] = true
	var output string
	_, run := env.Operations.Start(title, func(ctx context.Context, progress func(string)) (err error) {
		output, err = j.program.Run(ctx, progress)
		return err
	}, func(err error) tea.Cmd {
		delete(j.runner.running, j.id())
		switch {
		case errors.Is(err, context.Canceled):
			env.Notice.Warn(title + " was cancelled")
		case err != nil:
			env.Notice.Fail(title+" failed", errors.New(withOutput(err.Error(), output, failureLines)))
		default:
			env.Notice.Done(withOutput(title+" is done", output, 1))
		}
		return nil
	})
	return run
}

// withOutput adds the last lines of output that are not blank to a notice.
func withOutput(text, output string, count int) string {
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, paint.Cut(paint.Line(line), lineWidth))
		}
	}
	return paint.Dotted(append([]string{text}, lines[max(len(lines)-count, 0):]...)...)
}
