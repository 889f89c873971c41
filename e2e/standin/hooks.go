package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/e2e/steer"
)

// object is JSON on its way out.
type object map[string]any

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	check(encoder.Encode(value))
	return out.Bytes()
}

var defaultTimeouts = map[string]float64{"UserPromptSubmit": 30, "SessionEnd": 1.5}

// firing is one event on its way to the hooks.
type firing struct {
	event string
	// subject is what a matcher is held against.
	subject string
	call    string
	payload []byte
}

// describe adds the fields that every event carries.
func (c *Claude) describe(event, subject string, fields object) firing {
	c.mu.Lock()
	defer c.mu.Unlock()
	payload := object{"session_id": c.session, "transcript_path": transcriptPath(c.session), "cwd": cwd, "hook_event_name": event}
	if event != "SessionStart" {
		payload["permission_mode"], payload["prompt_id"] = c.mode, c.promptID
	}
	maps.Copy(payload, fields)
	return firing{event: event, subject: subject, payload: encode(payload)}
}

// fire runs an event's hooks to their end.
func (c *Claude) fire(event, subject string, fields object) []steer.HookRun {
	return c.startHooks(context.Background(), c.describe(event, subject, fields))()
}

// startHooks starts the hooks side by side. Ending ctx kills them, as Esc does.
func (c *Claude) startHooks(ctx context.Context, f firing) (wait func() []steer.HookRun) {
	var running sync.WaitGroup
	var indexes []int
	for _, h := range c.opts.handlers(f.event, f.subject) {
		index, finish := c.startHook(ctx, h, f)
		if h.Async {
			go finish()
			continue
		}
		indexes = append(indexes, index)
		running.Go(finish)
	}
	return func() []steer.HookRun {
		running.Wait()
		c.mu.Lock()
		defer c.mu.Unlock()
		runs := make([]steer.HookRun, len(indexes))
		for i, index := range indexes {
			runs[i] = c.hooks[index]
		}
		return runs
	}
}

func (c *Claude) startHook(ctx context.Context, h handler, f firing) (index int, finish func()) {
	seconds := cmp.Or(h.Timeout, defaultTimeouts[f.event], 600)
	ctx, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	var stdout, stderr bytes.Buffer
	argv := h.argv()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(f.payload), &stdout, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	c.mu.Lock()
	defer c.mu.Unlock()
	cmd.Env = c.childEnvLocked()
	run := steer.HookRun{Event: f.event, Call: f.call}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		stderr.WriteString(err.Error())
	} else {
		run.PID = cmd.Process.Pid
	}
	index = len(c.hooks)
	c.hooks = append(c.hooks, run)

	return index, func() {
		defer cancel()
		_ = cmd.Wait() // the status says it all
		run.Exited, run.Code, run.Took, run.Stderr = true, cmd.ProcessState.ExitCode(), time.Since(began), stderr.String()
		if ctx.Err() == nil {
			run.Stdout = stdout.String()
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.hooks[index] = run
	}
}

func (c *Claude) childEnvLocked() []string {
	return append(os.Environ(), "CLAUDECODE=1", "CLAUDE_PROJECT_DIR="+cwd,
		"CLAUDE_CODE_SESSION_ID="+c.session, "CLAUDE_PID="+strconv.Itoa(os.Getpid()))
}

// blocks reports whether a hook vetoed its event.
func blocks(runs []steer.HookRun) bool {
	return slices.ContainsFunc(runs, func(run steer.HookRun) bool { return run.Code == 2 })
}

// decisionOf reads the answer to a PermissionRequest, which counts whatever the exit status.
func decisionOf(runs []steer.HookRun) *steer.Decision {
	for _, run := range runs {
		var reply struct {
			Output struct {
				Event    string          `json:"hookEventName"`
				Decision *steer.Decision `json:"decision"`
			} `json:"hookSpecificOutput"`
		}
		if json.Unmarshal([]byte(run.Stdout), &reply) == nil && reply.Output.Event == "PermissionRequest" && reply.Output.Decision != nil {
			return reply.Output.Decision
		}
	}
	return nil
}
