package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/e2e/steer"
)

// Claude is one Claude Code process. A scenario calls its exported methods.
type Claude struct {
	opts     options
	headless bool
	mode     string
	// turning is held while a turn begins or fails, since no agent does both at once.
	turning sync.Mutex

	mu       sync.Mutex
	session  string
	title    string
	promptID string
	inTurn   bool
	status   string
	statusAt int64
	listed   map[string]json.RawMessage
	prompts  []string
	draft    string
	calls    []*call
	tasks    map[string]steer.Task
	hooks    []steer.HookRun
	// feedback is what Stop hooks have continued turns with, and continuations how often they have this one.
	feedback      []string
	continuations int
	// lastLines are the ids of the newest lines of the transcripts, by path.
	lastLines map[string]string
	// taskList has the status of each entry of the task list, whose ids count from 1.
	taskList []string
}

func newClaude(opts options) *Claude {
	c := &Claude{
		opts: opts, headless: opts.has("-p", "--print"), tasks: map[string]steer.Task{}, lastLines: map[string]string{},
		mode: cmp.Or(opts.flags["--permission-mode"], "default"), title: cmp.Or(opts.flags["--name"], opts.flags["-n"]),
	}
	if opts.has("--dangerously-skip-permissions") {
		c.mode = "bypassPermissions"
	}
	check(json.Unmarshal([]byte(cmp.Or(opts.flags["--listed"], "{}")), &c.listed))
	return c
}

// update changes the state, and has the registry follow.
func (c *Claude) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.registerLocked()
}

func (c *Claude) begin(session, source string) {
	c.update(func() { c.session = session })
	c.fire("SessionStart", source, object{"source": source})
	show("Claude Code stand-in, session %s\n> ", session)
}

func (c *Claude) submit(prompt string) {
	c.turning.Lock()
	defer c.turning.Unlock()
	c.update(func() { c.inTurn, c.promptID, c.continuations = true, uuid.NewString(), 0 })
	vetoed := blocks(c.fire("UserPromptSubmit", "", object{"prompt": prompt}))
	c.update(func() {
		if c.inTurn = !vetoed; c.inTurn {
			c.prompts = append(c.prompts, prompt)
			c.transcribeLocked("", object{"role": "user", "content": prompt}, object{"permissionMode": c.mode})
		}
	})
}

// Status describes the process.
func (c *Claude) Status(_ steer.None, status *steer.Status) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	*status = steer.Status{
		PID: os.Getpid(), Args: os.Args[1:], Session: c.session, Cwd: cwd, Transcript: transcriptPath(c.session),
		Prompts: slices.Clone(c.prompts), Draft: c.draft, Hooks: slices.Clone(c.hooks), Feedback: slices.Clone(c.feedback),
	}
	return nil
}

// Prompt begins a turn.
func (c *Claude) Prompt(prompt string, _ *steer.None) error {
	show("%s\n", prompt)
	c.submit(prompt)
	return nil
}

// Say writes a reply in the middle of a turn.
func (c *Claude) Say(reply steer.Reply, _ *steer.None) error {
	c.update(func() { c.replyLocked(reply.Subagent, text(reply.Text), "tool_use") })
	show("%s\n", reply.Text)
	return nil
}

func (c *Claude) stopFields(message string) object {
	c.mu.Lock()
	defer c.mu.Unlock()
	background := []object{}
	for id, task := range c.tasks {
		if task.Background {
			background = append(background, object{"id": id, "type": task.Type, "status": "running", "description": task.Name})
		}
	}
	return object{"stop_hook_active": c.continuations > 0, "last_assistant_message": message, "background_tasks": background, "session_crons": []object{}}
}

// Fail ends the turn with an error of the API, such as rate_limit.
func (c *Claude) Fail(reason string, _ *steer.None) error {
	c.turning.Lock()
	defer c.turning.Unlock()
	c.update(func() { c.transcribeFailureLocked(reason) })
	c.fire("StopFailure", reason, object{"error": reason})
	c.update(func() { c.inTurn = false })
	return nil
}

// Notify sends a notification of this type now, rather than after its delay.
func (c *Claude) Notify(kind string, _ *steer.None) error {
	c.notify(kind)
	return nil
}

func (c *Claude) notify(kind string) {
	message := map[string]string{"permission_prompt": "Claude needs your permission"}[kind]
	c.fire("Notification", kind, object{"notification_type": kind, "message": cmp.Or(message, "Claude is waiting for your input")})
}

// Rename gives the session a title, as /rename does.
func (c *Claude) Rename(title string, _ *steer.None) error {
	c.update(func() {
		c.title = title
		writeFile(transcriptPath(c.session), os.O_APPEND, object{"type": "custom-title", "customTitle": title, "sessionId": c.session})
	})
	return nil
}

// StartTask starts a subagent or a shell, and gives its id.
func (c *Claude) StartTask(task steer.Task, id *string) error {
	*id = "a" + uuid.NewString()[:8]
	c.update(func() {
		if c.tasks[*id] = task; task.Prompt != "" {
			c.transcribeLocked(*id, object{"role": "user", "content": task.Prompt}, nil)
		}
	})
	if task.Type == "subagent" {
		c.fire("SubagentStart", task.Name, object{"agent_id": *id, "agent_type": task.Name})
	}
	return nil
}

// StopTask ends a subagent or a shell.
func (c *Claude) StopTask(id string, _ *steer.None) error {
	var task steer.Task
	var transcript string
	c.update(func() {
		task, transcript = c.tasks[id], subagentTranscriptPath(c.session, id)
		delete(c.tasks, id)
	})
	if task.Type == "subagent" {
		fields := c.stopFields("Subagent finished.")
		fields["agent_id"], fields["agent_type"], fields["agent_transcript_path"] = id, task.Name, transcript
		c.fire("SubagentStop", task.Name, fields)
	}
	return nil
}

// Switch does what /clear, /resume, /branch and /compact do.
func (c *Claude) Switch(to steer.Switch, _ *steer.None) error {
	switch to.Source {
	case "compact":
		c.fire("PreCompact", "manual", object{"trigger": "manual", "custom_instructions": ""})
		c.update(func() {
			to.Session = c.session
			c.compactLocked()
		})
	case "clear", "resume":
		c.fire("SessionEnd", to.Source, object{"reason": to.Source})
	}
	c.begin(cmp.Or(to.Session, uuid.NewString()), to.Source)
	return nil
}

// Exit leaves as /exit does, and so never replies.
func (c *Claude) Exit(steer.None, *steer.None) error {
	c.exit()
	return nil
}

func (c *Claude) exit() {
	c.fire("SessionEnd", "prompt_input_exit", object{"reason": "prompt_input_exit"})
	c.mu.Lock()
	check(os.Remove(c.registryPath()))
	releaseTerminal()
	os.Exit(0)
}

// Send gives any bytes to an event's hooks, and waits for them.
func (c *Claude) Send(payload steer.Payload, runs *[]steer.HookRun) error {
	var about struct {
		Tool         string `json:"tool_name"`
		Notification string `json:"notification_type"`
		Source       string `json:"source"`
	}
	_ = json.Unmarshal(payload.Body, &about) // it need not be JSON
	subject := cmp.Or(about.Tool, about.Notification, about.Source)
	*runs = c.startHooks(context.Background(), firing{event: payload.Event, subject: subject, payload: payload.Body})()
	return nil
}

// Shell runs a command line as a child, as the Bash tool does.
func (c *Claude) Shell(line string, output *steer.Output) error {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(context.Background(), "/bin/sh", "-c", line)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &stdout, &stderr, &syscall.SysProcAttr{Setsid: true}
	c.mu.Lock()
	cmd.Env = c.childEnvLocked()
	c.mu.Unlock()
	if err := cmd.Run(); cmd.ProcessState == nil {
		return fmt.Errorf("run %q: %w", line, err)
	}
	*output = steer.Output{Code: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
	return nil
}
