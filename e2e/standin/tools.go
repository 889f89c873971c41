package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/e2e/steer"
)

const (
	notificationDelay = 6 * time.Second
	// refusal is written for a No in the terminal, and for Esc too.
	refusal = "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, " +
		"the new_string was NOT written to the file). STOP what you are doing and wait for the user to tell you how to proceed."
)

type call struct {
	steer.Use
	id        string
	task      steer.Task
	phase     steer.Phase
	decision  *steer.Decision
	killHooks context.CancelFunc
	// credit is whom the transcript names for the permission.
	credit object
}

// isDialog reports whether the tool is itself a prompt, which shows in every mode.
func (c *call) isDialog() bool { return c.Tool == "AskUserQuestion" || c.Tool == "ExitPlanMode" }

func (c *call) undecided() bool { return c.phase == steer.Hidden || c.phase == steer.Prompting }

func (c *Claude) toolEvent(event string, call *call, extra object) firing {
	fields := object{"tool_name": call.Tool, "tool_input": call.Input}
	if event != "PermissionRequest" {
		fields["tool_use_id"] = call.id
	} else if call.Suggestions != nil {
		fields["permission_suggestions"] = call.Suggestions
	}
	if call.Subagent != "" {
		fields["agent_id"], fields["agent_type"] = call.Subagent, call.task.Name
	}
	maps.Copy(fields, extra)
	f := c.describe(event, call.Tool, fields)
	f.call = call.id
	return f
}

// Use begins a tool call and gives its id. It does not wait for permission.
func (c *Claude) Use(use steer.Use, id *string) error {
	ctx, cancel := context.WithCancel(context.Background())
	call := &call{Use: use, id: "toolu_" + uuid.NewString()[:13], killHooks: cancel}
	*id = call.id
	c.update(func() {
		call.task = c.tasks[use.Subagent]
		c.inTurn = c.inTurn || !call.task.Background
		c.calls = append(c.calls, call)
		c.replyLocked(use.Subagent, object{"type": "tool_use", "id": call.id, "name": use.Tool, "input": use.Input}, "tool_use")
	})
	switch {
	case blocks(c.startHooks(ctx, c.toolEvent("PreToolUse", call, nil))()):
		c.update(func() { c.endLocked(call, steer.Denied, "Blocked by a hook", nil) })
	case use.Ask && c.mode != "bypassPermissions":
		c.ask(ctx, call)
	case call.isDialog():
		c.update(func() { c.promptLocked(call) })
	default:
		c.update(func() { c.runLocked(call, nil) })
	}
	return nil
}

// ask races the hooks against the prompt, except where the prompt has to wait for them.
func (c *Claude) ask(ctx context.Context, call *call) {
	c.update(func() {
		if call.phase = steer.Hidden; !call.task.Background && !c.headless {
			c.promptLocked(call)
		}
	})
	wait := c.startHooks(ctx, c.toolEvent("PermissionRequest", call, nil))
	go func() {
		decision := decisionOf(wait())
		c.update(func() { c.obeyLocked(call, decision) })
	}()
}

func (c *Claude) obeyLocked(call *call, decision *steer.Decision) {
	call.decision = decision
	var behavior string
	if decision != nil {
		behavior = decision.Behavior
	}
	switch {
	case !call.undecided(): // the terminal answered first
	case behavior == "allow" && !call.IgnoreAllow && (!call.isDialog() || decision.UpdatedInput != nil):
		if decision.UpdatedInput != nil {
			call.Input = decision.UpdatedInput
		}
		c.runLocked(call, object{"decision": "accept", "source": "hook"})
	case behavior == "deny":
		call.credit = object{"decision": "reject", "source": "hook"}
		c.endLocked(call, steer.Denied, decision.Message, object{"toolUseResult": "Error: " + decision.Message})
		if decision.Interrupt {
			c.interruptLocked(true)
		}
	case c.headless:
		c.endLocked(call, steer.Denied, "Claude requested permissions to use "+call.Tool+", but you haven't granted it yet.", nil)
	case call.phase == steer.Hidden:
		c.promptLocked(call)
	}
}

func (c *Claude) promptLocked(call *call) {
	call.phase = steer.Prompting
	show("%s\nDo you want to proceed?  1. Yes  2. No\n", call.Tool)
	time.AfterFunc(notificationDelay, func() {
		c.mu.Lock()
		waiting := call.phase == steer.Prompting
		c.mu.Unlock()
		if waiting {
			c.notify("permission_prompt")
		}
	})
}

func (c *Claude) runLocked(call *call, credit object) {
	call.phase, call.credit = steer.Running, credit
	show("Running %s\n", call.Tool)
	if !call.Slow {
		go c.finish(call, steer.Result{})
	}
}

func (c *Claude) finish(call *call, result steer.Result) {
	response := object{"stdout": result.Output, "stderr": "", "interrupted": false}
	if call.Real {
		result, response = c.perform(call, result)
	}
	event, fields, phase, content := "PostToolUse", object{"tool_response": response}, steer.Ran, result.Output
	beside := object{"toolUseResult": response}
	if result.Error != "" {
		event, fields, phase, content = "PostToolUseFailure", object{"error": result.Error}, steer.Failed, result.Error
		beside["toolUseResult"] = "Error: " + result.Error
	}
	c.startHooks(context.Background(), c.toolEvent(event, call, fields))()
	c.update(func() {
		if call.phase == steer.Running {
			c.endLocked(call, phase, content, beside)
		}
	})
}

// endLocked ends a call, and writes its result to the transcript.
func (c *Claude) endLocked(call *call, phase steer.Phase, content string, beside object) {
	call.phase = phase
	if call.credit != nil && atLeast("2.1.295") {
		beside["permissionDecision"] = call.credit
	}
	result := object{"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": phase != steer.Ran}
	c.transcribeLocked(call.Subagent, fromUser(result), beside)
}

func (c *Claude) refuseLocked(call *call, phase steer.Phase) {
	call.killHooks()
	call.credit = object{"decision": "reject", "source": "user_reject"}
	c.endLocked(call, phase, refusal, object{"toolUseResult": "User rejected tool use", "toolDenialKind": "user-rejected"})
}

// answerLocked fires no hook. A yes leaves the waiting ones alive.
func (c *Claude) answerLocked(call *call, yes bool) {
	if yes {
		c.runLocked(call, object{"decision": "accept", "source": "user_temporary"})
		return
	}
	c.refuseLocked(call, steer.Refused)
	if call.Subagent == "" {
		c.interruptLocked(true)
	}
}

// interruptLocked ends the turn, and fires no hook, not even Stop.
func (c *Claude) interruptLocked(forTool bool) {
	for _, call := range c.calls {
		if !call.task.Background && (call.undecided() || call.phase == steer.Running) {
			c.refuseLocked(call, steer.Interrupted)
			forTool = true
		}
	}
	marker := "[Request interrupted by user]"
	if forTool {
		marker = "[Request interrupted by user for tool use]"
	}
	if c.inTurn {
		c.inTurn = false
		c.transcribeLocked("", fromUser(text(marker)), nil)
		show("Interrupted\n> ")
	}
}

// find returns a call, which must be in one of these phases if any is given.
func (c *Claude) find(id string, phases ...steer.Phase) (*call, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.calls, func(call *call) bool { return call.id == id })
	if i < 0 {
		return nil, fmt.Errorf("no call %s", id)
	}
	if len(phases) > 0 && !slices.Contains(phases, c.calls[i].phase) {
		return nil, fmt.Errorf("call %s is %s, not %v", id, c.calls[i].phase, phases)
	}
	return c.calls[i], nil
}

// Call describes a tool call.
func (c *Claude) Call(id string, state *steer.Call) error {
	call, err := c.find(id)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	*state = steer.Call{Phase: call.phase, Decision: call.decision}
	if call.phase == steer.Ran {
		state.Input = call.Input
	}
	for _, run := range c.hooks {
		if run.Call == id && run.Event == "PermissionRequest" {
			state.Hooks = append(state.Hooks, run)
		}
	}
	return nil
}

// Answer answers a prompt in the terminal.
func (c *Claude) Answer(answer steer.Answer, _ *steer.None) error {
	call, err := c.find(answer.Call, steer.Prompting)
	if err == nil {
		c.update(func() { c.answerLocked(call, answer.Yes) })
	}
	return err
}

// Finish ends a slow tool.
func (c *Claude) Finish(result steer.Result, _ *steer.None) error {
	call, err := c.find(result.Call, steer.Running)
	if err == nil {
		c.finish(call, result)
	}
	return err
}

// Interrupt presses Esc.
func (c *Claude) Interrupt(steer.None, *steer.None) error {
	c.update(func() { c.interruptLocked(false) })
	return nil
}
