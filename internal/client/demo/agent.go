package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// toolTime is how long an approved tool seems to run.
const toolTime = 3 * time.Second

const gotMessage = "I got your message. A real agent would now act on it."

// agent runs one script. It speaks as Claude Code does, and runs no command.
type agent struct {
	ctx        context.Context //nolint:containedctx // a script reads better without it
	hooks      hooks
	transcript *transcript
	// typed has the messages that are typed in its pane, if it has one.
	typed <-chan string
}

// RunAgent runs a project's script until it ends or the demo does. It must be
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
	id, cwd := uuid.NewString(), filepath.Join(root, project)
	a := agent{transcript: newTranscript(filepath.Join(root, ".claude", "projects", project, id+".jsonl"), cwd, all[at].model, all[at].tokens)}
	a.hooks = hooks{program: program, session: id, cwd: cwd, transcript: a.transcript.path}
	if os.Getenv("TMUX") != "" {
		if input, a.typed, err = takePane(root); err != nil {
			return err
		}
	}
	ctx, cancel := whileOpen(ctx, input)
	defer cancel()
	a.ctx = ctx

	if err := makeRepository(ctx, cwd, project, all[at].branch); err != nil {
		return err
	}
	client := bridgeclient.New(state)
	defer client.Close()
	launch := bridgeclient.Launch{Session: model.SessionKey{Agent: "claude", ID: model.SessionID(id)}, Pinned: true, Program: "demo agent", Cwd: cwd}
	if err := client.Launch(ctx, launch); err != nil {
		return fmt.Errorf("register %s: %w", project, err)
	}
	a.hooks.run(ctx, "SessionStart", object{"source": "startup"})
	all[at].script(a)
	return nil
}

func (a agent) path(name string) string { return filepath.Join(a.hooks.cwd, name) }

// subagent returns the agent acting as a subagent of this type.
func (a agent) subagent(kind string) agent {
	a.hooks.subagent, a.transcript = kind, a.transcript.ofSubagent(subagentID(kind))
	return a
}

func (a agent) prompt(text string) {
	a.transcript.prompt(text)
	a.hooks.run(a.ctx, "UserPromptSubmit", object{"prompt": text})
}

func (a agent) say(text string) { a.transcript.say(text) }

// finish ends the turn, once it has answered the messages that were queued for it.
func (a agent) finish(message string) {
	for again := false; ; again, message = true, gotMessage {
		a.say(message)
		var reply struct {
			Reason string `json:"reason"`
		}
		output := a.hooks.run(a.ctx, "Stop", object{"last_assistant_message": message, "stop_hook_active": again})
		if json.Unmarshal(output, &reply) != nil {
			return
		}
		a.transcript.feedback(reply.Reason)
		wire.Pause(a.ctx, toolTime)
	}
}

// hasMessage reports whether a message waits for the turn to end. A script that would work for minutes ends its turn then.
func (a agent) hasMessage() bool {
	client := bridgeclient.New(os.Getenv("AGENTTUI_HOME"))
	defer client.Close()
	snapshot, _ := client.Snapshot(a.ctx) // with no bridge, none waits
	return slices.ContainsFunc(snapshot.Sessions, func(row model.Session) bool {
		return string(row.ID) == a.hooks.session && slices.ContainsFunc(row.Queued, func(m model.Message) bool { return m.State == model.MessageQueued })
	})
}

// rest waits for the demo to end, and answers what is typed meanwhile.
func (a agent) rest() {
	for {
		select {
		case <-a.ctx.Done():
			return
		case message := <-a.typed:
			a.prompt(message)
			wire.Pause(a.ctx, toolTime)
			a.finish(gotMessage)
		}
	}
}

// did takes steps with no hooks and no delay, as if before the dashboard opened.
func (a agent) did(steps ...step) {
	for _, s := range steps {
		a.transcript.result(a.transcript.call(s.tool, s.input), s.run())
	}
}

// begin returns the call as its hooks name it, and its id.
func (a agent) begin(s step) (call object, id string) {
	call, id = object{"tool_name": s.tool, "tool_input": s.input}, a.transcript.call(s.tool, s.input)
	a.hooks.run(a.ctx, "PreToolUse", call, object{"tool_use_id": id})
	return call, id
}

func (a agent) end(call object, id string, r result) {
	a.transcript.result(id, r)
	if r.failed {
		a.hooks.run(a.ctx, "PostToolUseFailure", call, object{"tool_use_id": id, "error": r.output})
	} else {
		a.hooks.run(a.ctx, "PostToolUse", call, object{"tool_use_id": id})
	}
}

// use takes a step that needs no permission, and reports whether the demo goes on.
func (a agent) use(s step, duration time.Duration) bool {
	call, id := a.begin(s)
	if !wire.Pause(a.ctx, duration) {
		return false
	}
	a.end(call, id, s.run())
	return true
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

// ask asks for permission, and takes the step if it is given.
func (a agent) ask(s step, suggestions ...object) decision {
	call, id := a.begin(s)
	var reply struct {
		Output struct {
			Decision decision `json:"decision"`
		} `json:"hookSpecificOutput"`
	}
	_ = json.Unmarshal(a.hooks.requestPermission(a.ctx, call, object{"permission_suggestions": suggestions}), &reply) // silence is no decision
	d := reply.Output.Decision
	if d.Behavior == "deny" {
		a.transcript.result(id, result{output: d.Message, failed: true})
		return d
	}
	wire.Pause(a.ctx, toolTime)
	if d.allowedAsAsked() {
		a.end(call, id, s.run())
	} else if d.allowed() {
		s.input["command"] = d.UpdatedInput.Command
		a.end(call, id, result{})
	}
	return d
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
