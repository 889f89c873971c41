package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// finishTime is how long git has to finish by itself after a cancel.
	finishTime = time.Second
	// stopTime is how long git has to clear up once it is told to stop, and how long a hook's children may keep its output open.
	stopTime       = 3 * time.Second
	pollTime       = 20 * time.Millisecond
	maxStderrBytes = 4 << 10
	maxReasonLines = 12
)

// runner starts git in one folder.
type runner struct {
	dir string
	// options come before the command's name.
	options []string
	env     []string
	stdin   string
}

// newRunner starts git as the user would, with their hooks, filters, identity and signing.
func newRunner(dir string) runner {
	dropped := []string{
		// These would point git at another repository, or change what a path means.
		"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
		"GIT_NAMESPACE", "GIT_PREFIX", "GIT_CONFIG", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
		// With this, gpg would ask for a passphrase on whichever terminal started the bridge.
		"GPG_TTY",
	}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(dropped, name)
	})
	return runner{dir: dir, env: append(env, "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=:")}
}

func (r runner) withOptions(options ...string) runner {
	r.options = slices.Concat(r.options, options)
	return r
}

func (r runner) withEnv(variables ...string) runner {
	r.env = slices.Concat(r.env, variables)
	return r
}

func (r runner) withIndex(path string) runner { return r.withEnv("GIT_INDEX_FILE=" + path) }

func (r runner) withInput(stdin string) runner {
	r.stdin = stdin
	return r
}

// withPaths gives paths to a command that has -z and --stdin.
func (r runner) withPaths(paths []string) runner {
	if len(paths) == 0 {
		return r.withInput("")
	}
	return r.withInput(strings.Join(paths, "\x00") + "\x00")
}

// command returns git in a session of its own, where it has no terminal to ask on.
func (r runner) command(ctx context.Context, args ...string) (*exec.Cmd, *lastBytes) {
	cmd, stderr := exec.CommandContext(ctx, "git", slices.Concat(r.options, args)...), &lastBytes{}
	cmd.Dir, cmd.Env, cmd.Stderr = r.dir, r.env, stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, stopTime
	cmd.Cancel = func() error { endGroup(cmd.Process.Pid, finishTime); return nil }
	return cmd, stderr
}

// endGroup ends git and its hooks, and returns once they have gone, so that nothing writes during the clearing up.
// On SIGTERM git removes its lock files, except one that it is just making. So only a git that outlasts patience gets it.
func endGroup(group int, patience time.Duration) {
	if endsWithin(group, patience) {
		return
	}
	_ = syscall.Kill(-group, syscall.SIGTERM) // it may have just ended
	if !endsWithin(group, stopTime) {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
}

func endsWithin(group int, span time.Duration) bool {
	for deadline := time.Now().Add(span); syscall.Kill(-group, 0) == nil; time.Sleep(pollTime) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// text runs git, and returns its output less the last newline, even if it failed.
func (r runner) text(ctx context.Context, args ...string) (string, error) {
	cmd, stderr := r.command(ctx, args...)
	var stdout bytes.Buffer
	cmd.Stdin, cmd.Stdout = strings.NewReader(r.stdin), &stdout
	err := explain(ctx, args[0], cmd.Run(), stderr)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// list runs a command that has -z, and returns its records.
func (r runner) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.text(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

func (r runner) run(ctx context.Context, args ...string) error {
	_, err := r.text(ctx, args...)
	return err
}

// find is text for a command that exits with 1 if there is no such thing, which gives "".
func (r runner) find(ctx context.Context, args ...string) (string, error) {
	out, err := r.text(ctx, args...)
	if isNo(err) {
		return "", nil
	}
	return out, err
}

// resolve returns the object that a name stands for, or "" if there is none.
func (r runner) resolve(ctx context.Context, name string) (string, error) {
	return r.find(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name)
}

// branch returns the branch that is checked out, or "" if there is none.
func (r runner) branch(ctx context.Context) (string, error) {
	ref, err := r.find(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, branchPrefix), err
}

// exitError is a failure of git itself, or of a hook.
type exitError struct {
	command, reason string
	status          int
}

func (e *exitError) Error() string { return "git " + e.command + " failed: " + e.reason }

// isNo reports whether git ran well, and its answer was no.
func isNo(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.status == 1
}

// explain turns the way that a command ended into an error for a person.
func explain(ctx context.Context, command string, err error, stderr *lastBytes) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // a hook may leave a program running
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not installed, or is not on the PATH")
	case exited && exit.Exited():
		return &exitError{command, cmp.Or(stderr.lastLines(), exit.Error()), exit.ExitCode()}
	default:
		return fmt.Errorf("git %s did not finish: %w", command, err)
	}
}

// lastBytes keeps the end of git's error output, which is also where a hook's output goes.
type lastBytes []byte

func (l *lastBytes) Write(data []byte) (int, error) {
	all := slices.Concat(*l, data)
	*l = all[max(0, len(all)-maxStderrBytes):]
	return len(data), nil
}

func (l *lastBytes) lastLines() string {
	var lines []string
	for line := range strings.Lines(string(*l)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "hint:") {
			lines = append(lines, strings.TrimPrefix(line, "fatal: "))
		}
	}
	return strings.Join(lines[max(0, len(lines)-maxReasonLines):], "\n")
}
