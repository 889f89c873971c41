package demo

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

const (
	// toolTime is how long an approved tool seems to run.
	toolTime = 3 * time.Second
	// A hook that asked, and ended in silence between these two times, gave up on a busy machine.
	gaveUpFrom, gaveUpBy = 200 * time.Millisecond, 1500 * time.Millisecond
	askAttempts          = 5
)

// object is a JSON object on its way to a hook.
type object map[string]any

// agent runs one script. It speaks as Claude Code does, and runs no tool.
type agent struct {
	ctx                 context.Context //nolint:containedctx // a script reads better without it
	program             string
	id, cwd, transcript string
	// subagent is the type of the subagent that acts, or "" for the main thread.
	subagent string
}

// RunAgent runs a project's script until it ends or input closes. It must be
// started by [Serve], in whose folder it writes.
func RunAgent(ctx context.Context, project string, input io.Reader) error {
	all := sessions()
	at := slices.IndexFunc(all, func(r session) bool { return r.project == project })
	root, state := os.Getenv("HOME"), os.Getenv("AGENTTUI_HOME")
	if at < 0 || state != filepath.Join(root, "state") {
		return errors.New("only `agenttui demo` starts the demo's agents")
	}
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	ctx, cancel := whileOpen(ctx, input)
	defer cancel()

	a := agent{ctx: ctx, program: program, id: uuid.NewString(), cwd: filepath.Join(root, project)}
	a.transcript = filepath.Join(root, ".claude", "projects", project, a.id+".jsonl")
	if err := a.writeFiles(all[at]); err != nil {
		return err
	}
	client := bridgeclient.New(state)
	defer client.Close()
	launch := bridgeclient.Launch{Session: model.SessionKey{Agent: "claude", ID: model.SessionID(a.id)}, Pinned: true, Program: "demo agent", Cwd: a.cwd}
	if err := client.Launch(ctx, launch); err != nil {
		return fmt.Errorf("register %s: %w", project, err)
	}
	a.hook("SessionStart", object{"source": "startup"})
	all[at].script(a)
	return nil
}

// writeFiles writes the project's files and the start of a transcript.
func (a agent) writeFiles(r session) error {
	usage, err := json.Marshal(object{"type": "assistant", "message": object{"id": "msg_demo", "usage": object{"input_tokens": r.tokens}}})
	if err != nil {
		return err
	}
	err = errors.Join(
		writeFile(filepath.Join(a.cwd, ".git", "HEAD"), "ref: refs/heads/"+r.branch+"\n"),
		writeFile(a.transcript, string(usage)+"\n"),
	)
	for name, content := range r.files {
		err = errors.Join(err, writeFile(filepath.Join(a.cwd, name), content))
	}
	return err
}

// hook runs the real hook, and returns what it printed.
func (a agent) hook(event string, fields ...object) []byte {
	payload := object{"hook_event_name": event, "session_id": a.id, "cwd": a.cwd, "transcript_path": a.transcript, "permission_mode": "default"}
	if a.subagent != "" {
		payload["agent_id"], payload["agent_type"] = "demo-"+a.subagent, a.subagent
	}
	for _, more := range fields {
		maps.Copy(payload, more)
	}
	input, err := json.Marshal(payload)
	if err != nil {
		return nil
	}
	cmd := exec.CommandContext(a.ctx, a.program, "hook", "claude")
	cmd.Stdin = bytes.NewReader(input)
	output, _ := cmd.Output()
	return output
}

// requestPermission runs the hook that asks, and runs it again if it gave up. A real
// agent would then ask in its own pane, which the demo's agents do not have. Other
// events need no second try, since the bridge applies them late.
func (a agent) requestPermission(fields ...object) []byte {
	for range askAttempts {
		began := time.Now()
		output := a.hook("PermissionRequest", fields...)
		if took := time.Since(began); len(output) > 0 || took < gaveUpFrom || took > gaveUpBy {
			return output
		}
	}
	return nil
}

func (a agent) prompt(text string) { a.hook("UserPromptSubmit", object{"prompt": text}) }

func (a agent) finish(message string) { a.hook("Stop", object{"last_assistant_message": message}) }

func (a agent) rest() { <-a.ctx.Done() }

func (a agent) path(name string) string { return filepath.Join(a.cwd, name) }

func (a agent) begin(tool string, input object) (call, id object) {
	call, id = object{"tool_name": tool, "tool_input": input}, object{"tool_use_id": "toolu_" + rand.Text()}
	a.hook("PreToolUse", call, id)
	return call, id
}

// use runs a tool that needs no permission, and reports whether the demo goes on.
func (a agent) use(tool string, input object, duration time.Duration) bool {
	call, id := a.begin(tool, input)
	defer a.hook("PostToolUse", call, id)
	return pause(a.ctx, duration)
}

// decision is a hook's answer. With no Behavior, nobody decided.
type decision struct {
	Behavior     string `json:"behavior"`
	Message      string `json:"message"`
	UpdatedInput struct {
		Answers map[string]string `json:"answers"`
		// Command is set if the person edited it.
		Command string `json:"command"`
	} `json:"updatedInput"`
}

func (d decision) allowed() bool { return d.Behavior == "allow" }

// allowedAsAsked reports whether the script can go on. None has a sequel to a command that it did not choose.
func (d decision) allowedAsAsked() bool { return d.allowed() && d.UpdatedInput.Command == "" }

// ask asks for permission, and runs the tool if it is given.
func (a agent) ask(tool string, input object, suggestions ...object) decision {
	call, id := a.begin(tool, input)
	var reply struct {
		Output struct {
			Decision decision `json:"decision"`
		} `json:"hookSpecificOutput"`
	}
	_ = json.Unmarshal(a.requestPermission(call, object{"permission_suggestions": suggestions}), &reply) // silence is no decision
	if reply.Output.Decision.Behavior != "deny" {
		pause(a.ctx, toolTime)
	}
	if edited := reply.Output.Decision.UpdatedInput.Command; edited != "" {
		input["command"] = edited
	}
	if reply.Output.Decision.allowed() {
		a.hook("PostToolUse", call, id)
	}
	return reply.Output.Decision
}

// finishTurn ends the turn with success, or else by saying why the tool did not run as it was asked for.
func (a agent) finishTurn(d decision, success string) {
	switch {
	case d.allowedAsAsked():
		a.finish(success)
	case d.allowed():
		a.finish("A real agent would now have run your edit: " + d.UpdatedInput.Command)
	case d.Behavior == "":
		a.finish("Nobody decided, so I did nothing. A real agent would now ask in its own pane.")
	default:
		a.finish("I left it alone. I was told: " + d.Message)
	}
	a.rest()
}
