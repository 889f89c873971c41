package main

import (
	"encoding/json"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"
)

// What the model is told of a call that did not run.
const (
	stop     = "STOP what you are doing and wait for the user to tell you how to proceed."
	rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, " +
		"the new_string was NOT written to the file). " + stop
	declined     = "The user doesn't want to take this action right now. " + stop
	failed       = "Tool permission request failed: "
	streamClosed = failed + "AbortError: Tool permission stream closed before response received"
	malformed    = "The canUseTool callback returned an invalid permission result."
)

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

func survivePipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

func (c *cli) turn(script string) {
	interrupted := make(chan struct{})
	c.mu.Lock()
	c.interrupted = interrupted
	c.mu.Unlock()
	c.fire("UserPromptSubmit", object{"prompt": script})
	c.system("init", object{"cwd": c.cwd, "permissionMode": "default"})

	result := object{"type": "result", "session_id": c.session, "subtype": "success", "is_error": false, "result": "All done."}
	for step := range strings.SplitSeq(script, "\n") {
		if step == "!fail" {
			result["is_error"], result["result"] = true, "API Error: overloaded"
			c.send(result)
			return
		}
		c.step(step, interrupted)
		if isClosed(interrupted) {
			c.say("user", object{"type": "text", "text": "[Request interrupted by user for tool use]"}, nil)
			c.send(object{"type": "result", "session_id": c.session, "subtype": "error_during_execution", "is_error": true})
			return
		}
	}
	c.fire("Stop", object{"last_assistant_message": result["result"]})
	c.send(result)
}

func (c *cli) step(step string, interrupted <-chan struct{}) {
	switch name, rest, _ := strings.Cut(step, " "); name {
	case "!await":
		awaitFile(rest)
	case "!callback":
		_, reply := c.request(object{"subtype": "hook_callback", "callback_id": "hook_1"})
		select {
		case <-reply:
		case <-c.inputClosed:
		}
	case "!huge":
		c.use(strings.Repeat("x", 16<<20), "", interrupted)
	case "!flood":
		for range 4096 {
			c.send(object{"type": "stream_event", "event": strings.Repeat("x", 1024)})
		}
	case "!background":
		file, command, _ := strings.Cut(rest, " ")
		task := c.mint("task")
		c.system("task_started", object{"task_id": task, "task_type": "local_agent"})
		c.tasks.Go(func() {
			awaitFile(file)
			c.use(command, task, nil)
			c.system("task_notification", object{"task_id": task, "status": "completed"})
			c.turn("!await " + file)
		})
	default:
		var calls sync.WaitGroup
		for command := range strings.SplitSeq(step, " & ") {
			calls.Go(func() { c.use(command, "", interrupted) })
		}
		calls.Wait()
	}
}

func (c *cli) system(subtype string, fields object) {
	fields["type"], fields["subtype"], fields["session_id"] = "system", subtype, c.session
	c.send(fields)
}

// use makes one tool call, for which the host and the hooks are asked side by side.
func (c *cli) use(command, subagent string, interrupted <-chan struct{}) {
	id, input := c.mint("toolu"), object{"command": command}
	c.say("assistant", object{"type": "tool_use", "id": id, "name": "Bash", "input": input}, nil)
	c.fire("PreToolUse", object{"tool_name": "Bash", "tool_input": input, "tool_use_id": id})
	ask := object{"subtype": "can_use_tool", "tool_name": "Bash", "input": input, "tool_use_id": id}
	if subagent != "" {
		ask["agent_id"] = subagent
	}
	request, reply := c.request(ask)

	var refusal string
	var allowed answer
	select {
	case allowed = <-reply:
		refusal = c.obey(allowed)
	case d := <-c.askHooks(object{"tool_name": "Bash", "tool_input": input}):
		c.send(object{"type": "control_cancel_request", "request_id": request})
		if d.UpdatedInput == nil {
			d.UpdatedInput = []byte("{}") // a hook need not echo it
		}
		allowed = answer{Subtype: "success", Decision: d}
		refusal = c.obey(allowed)
	case <-interrupted:
		c.send(object{"type": "control_cancel_request", "request_id": request})
		refusal = rejected
	case <-c.inputClosed:
		refusal = c.atEndOfInput(reply)
	}

	if refusal == "" {
		result := "ran"
		if edited := commandOf(allowed.Decision); edited != "" && edited != command {
			input, result = object{"command": edited}, "ran "+edited
		}
		c.fire("PostToolUse", object{"tool_name": "Bash", "tool_input": input, "tool_use_id": id, "tool_response": object{}})
		c.say("user", object{"type": "tool_result", "tool_use_id": id, "content": result}, nil)
		return
	}
	c.say("user", object{"type": "tool_result", "tool_use_id": id, "content": refusal, "is_error": true}, object{"toolUseResult": "Error: " + refusal})
}

// commandOf returns the command in a decision's input, if it has one.
func commandOf(d decision) string {
	var input struct{ Command string }
	_ = json.Unmarshal(d.UpdatedInput, &input) // an allow need not have any
	return input.Command
}

// obey returns why the call does not run, or nothing if it does.
func (c *cli) obey(a answer) string {
	switch d := a.Decision; {
	case a.Subtype == "error":
		return failed + "Error: " + a.Error
	case d.Behavior == "allow" && d.UpdatedInput != nil:
		return ""
	case d.Behavior == "deny" && d.Interrupt:
		c.interrupt()
		return rejected
	case d.Behavior == "deny" && d.Message != "":
		return d.Message
	default:
		return malformed
	}
}

func (c *cli) atEndOfInput(reply <-chan answer) string {
	switch {
	case len(reply) > 0:
		return c.obey(<-reply)
	case c.blamesUser:
		return declined
	default:
		return streamClosed
	}
}

func (c *cli) interrupt() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.interrupted != nil && !isClosed(c.interrupted) {
		close(c.interrupted)
	}
}

func awaitFile(path string) {
	for _, err := os.Stat(path); err != nil; _, err = os.Stat(path) {
		time.Sleep(10 * time.Millisecond)
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
