package start

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/agenttui/agenttui/internal/sys/child"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/worktree"
	"github.com/agenttui/agenttui/model"
)

// shownLines is how much of a failed set-up's output its error has.
const shownLines = 30

// inWorktree makes the session's worktree, sets it up, and calls run with the folder to start in.
// A worktree that it has made stays whatever happens, and the same start takes it up again.
func (s Starter) inWorktree(ctx context.Context, session model.NewSession, progress func(string), run func(dir, base string) error) error {
	main := workspace.Root(MainCheckout(session.Dir))
	setup := s.Worktrees.SetupFor(main)
	if err := checkSetup(setup); err != nil {
		return err
	}
	plan := worktree.Plan{Dir: session.Dir, Branch: session.Branch, Parent: s.Worktrees.Folder}
	unused := noteOf(s.Home, plan)
	made, found := unused.take()
	var err error
	if !found {
		if made, err = worktree.Create(ctx, plan, progress); err != nil {
			return err
		}
	}
	env := []string{"AGENTTUI_MAIN_ROOT=" + main, "AGENTTUI_BRANCH=" + session.Branch}
	output, err := setUp(ctx, child.Program{Argv: setup, Dir: made.Root, Env: env}, progress)
	if err == nil {
		if output, err = "", run(made.Dir, made.Base); err == nil {
			return nil
		}
	}
	err = fmt.Errorf("%w; no agent was started, and the worktree stays at %s%s", err, made.Root, lastLines(output))
	return errors.Join(err, unused.leave(made))
}

// checkSetup finds a missing program early. One with a folder in its name may come with the worktree.
func checkSetup(argv []string) error {
	if len(argv) == 0 || strings.Contains(argv[0], "/") {
		return nil
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return fmt.Errorf("the set-up command %s is not on the PATH", argv[0])
	}
	return nil
}

// setUp runs the set-up command, if there is one, and returns the end of its output.
func setUp(ctx context.Context, setup child.Program, progress func(string)) (output string, err error) {
	if len(setup.Argv) > 0 {
		progress("setting up: " + shellquote.Line(setup.Argv...))
		output, err = setup.Run(ctx, progress)
	}
	switch {
	case ctx.Err() != nil:
		return output, cancelledError{ctx.Err()}
	case err != nil:
		return output, fmt.Errorf("the set-up failed: %w", err)
	default:
		return output, nil
	}
}

// cancelledError puts a context's error in a person's words.
type cancelledError struct{ cause error }

func (cancelledError) Error() string   { return "the set-up was cancelled" }
func (e cancelledError) Unwrap() error { return e.cause }

// lastLines returns the end of some output, to follow the first line of an error.
func lastLines(output string) string {
	if output == "" {
		return ""
	}
	lines := strings.Split(output, "\n")
	return "\n" + strings.Join(lines[max(len(lines)-shownLines, 0):], "\n")
}
