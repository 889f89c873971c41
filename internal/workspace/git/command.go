package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	readBufferBytes = 64 << 10
	maxStderrBytes  = 4 << 10
	// emptyVariable is the value of a setting whose name cannot be given to -c.
	emptyVariable = "AGENTTUI_EMPTY"
)

var errTooSlow = errors.New("git took too long, and was stopped")

// runner starts git so that it only looks.
type runner struct {
	program, dir string
	// options come before the command's name.
	options []string
	env     []string
	stdin   []byte
}

func newRunner(dir string) (runner, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return runner{}, errors.New("git is not installed, or is not on the bridge's PATH")
	}
	run := runner{program: program, dir: dir, options: []string{"--no-pager", "--literal-pathspecs"}, env: environment()}
	return run.withConfig(
		"core.fsmonitor=", "core.hooksPath="+os.DevNull,
		// A temporary index must be whole in itself, and believe nothing of a file.
		"core.splitIndex=false", "core.ignoreStat=false", "index.sparse=false",
		// The plumbing commands heed few settings for their output, and these are the ones.
		"core.quotePath=true", "diff.suppressBlankEmpty=false", "core.safecrlf=false",
		fmt.Sprint("core.bigFileThreshold=", maxFileBytes),
	), nil
}

// environment drops git's variables, except those that say where the user's config is.
func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "GIT_") && name != "GIT_CONFIG_GLOBAL" && name != "GIT_CONFIG_SYSTEM" && name != "GIT_CONFIG_NOSYSTEM"
	})
	return append(env, "LC_ALL=C", emptyVariable+"=", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
		// A git that is too old for the first of these tries to fetch, and finds no protocol allowed.
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0")
}

func (r runner) withOptions(options ...string) runner {
	r.options = slices.Concat(r.options, options)
	return r
}

func (r runner) withConfig(settings ...string) runner {
	var options []string
	for _, setting := range settings {
		options = append(options, "-c", setting)
	}
	return r.withOptions(options...)
}

// withEmpty overrides a setting with the empty value, which also means false.
func (r runner) withEmpty(name string) runner {
	if strings.Contains(name, "=") {
		return r.withOptions("--config-env=" + name + "=" + emptyVariable)
	}
	return r.withConfig(name + "=")
}

func (r runner) withEnv(variables ...string) runner {
	r.env = slices.Concat(r.env, variables)
	return r
}

func (r runner) withIndex(path string) runner { return r.withEnv("GIT_INDEX_FILE=" + path) }

func (r runner) withInput(stdin []byte) runner {
	r.stdin = stdin
	return r
}

// stream runs git, and gives its output to read as it comes.
func (r runner) stream(ctx context.Context, read func(*bufio.Reader) error, args ...string) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, r.program, slices.Concat(r.options, args)...)
	var stderr lastBytes
	cmd.Dir, cmd.Env, cmd.Stderr = r.dir, r.env, &stderr
	if r.stdin != nil {
		cmd.Stdin = bytes.NewReader(r.stdin)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return fmt.Errorf("start git: %w", err)
	}
	// What is called git may be a script, whose children must end with it.
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	cmd.Cancel = func() error { return errors.Join(syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), stdout.Close()) }
	if err := cmd.Start(); err != nil {
		return cmp.Or(whyStopped(ctx), fmt.Errorf("start git: %w", err))
	}
	readErr := read(bufio.NewReaderSize(stdout, readBufferBytes))
	if readErr != nil {
		stop()
	}
	err = cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && (exit.Exited() || readErr == nil) {
		return cmp.Or[error](whyStopped(ctx), &exitError{status: exit.ExitCode(), reason: cmp.Or(stderr.reason(), exit.Error())})
	}
	if err = cmp.Or(readErr, err); err != nil {
		return cmp.Or(whyStopped(ctx), fmt.Errorf("read what git says: %w", err))
	}
	return nil
}

// each runs git, and passes on each record of its output, which ends in a separator.
func (r runner) each(ctx context.Context, separator byte, take func(string), args ...string) error {
	return r.stream(ctx, func(out *bufio.Reader) error {
		for {
			record, err := out.ReadSlice(separator)
			if err != nil {
				return ignoreEOF(err)
			}
			take(string(record[:len(record)-1]))
		}
	}, args...)
}

// line runs git, and returns the first line of its output.
func (r runner) line(ctx context.Context, args ...string) (first string, err error) {
	err = r.each(ctx, '\n', func(line string) { first = cmp.Or(first, line) }, args...)
	return first, err
}

func (r runner) run(ctx context.Context, args ...string) error {
	_, err := r.line(ctx, args...)
	return err
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func whyStopped(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return errTooSlow
	}
	return ctx.Err()
}

// together runs steps side by side, and returns the error of the first in the list that failed.
func together(steps ...func() error) error {
	errs := make([]error, len(steps))
	var group sync.WaitGroup
	for i, step := range steps {
		group.Go(func() { errs[i] = step() })
	}
	group.Wait()
	return cmp.Or(errs...)
}
