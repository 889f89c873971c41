package scene

import (
	"encoding/json"
	"fmt"
	"slices"
	"syscall"

	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// Thread makes tool calls: it is a session's main thread, or one of its subagents.
type Thread struct {
	claude *Claude
	id     string
	// starter is the Agent call of a subagent that [Claude.Delegates] started.
	starter *Call
}

// Bash returns a call of the Bash tool that needs permission.
func Bash(command string) steer.Use {
	input, _ := json.Marshal(map[string]string{"command": command}) // strings always encode
	return steer.Use{Tool: "Bash", Input: input, Ask: true}
}

// Use begins a tool call, and does not wait for the bridge to hear of it.
func (t *Thread) Use(use steer.Use) *Call {
	t.claude.scene.tb.Helper()
	call := &Call{claude: t.claude, scene: t.claude.scene, asks: use.Ask}
	use.Subagent = t.id
	t.claude.do("Use", use, &call.ID)
	return call
}

// Runs begins a command that needs no permission, and runs until [Call.Finish].
func (t *Thread) Runs(command string) *Call {
	t.claude.scene.tb.Helper()
	use := Bash(command)
	use.Ask, use.Slow = false, true
	return t.Use(use)
}

// Asks asks to run a command, and waits until the request is on the session's row.
func (t *Thread) Asks(command string) *Call {
	t.claude.scene.tb.Helper()
	return t.Use(Bash(command)).WantRequest()
}

// AsksFor is [Thread.Asks] for any tool, with its input as JSON.
func (t *Thread) AsksFor(tool, input string) *Call {
	t.claude.scene.tb.Helper()
	return t.Use(steer.Use{Tool: tool, Input: json.RawMessage(input), Ask: true}).WantRequest()
}

// End ends a subagent or a background shell.
func (t *Thread) End() {
	t.claude.scene.tb.Helper()
	t.claude.do("StopTask", t.id, nil)
}

// Call is one tool call of a stand-in.
type Call struct {
	// ID is the tool-use id.
	ID string
	// Request is set by [Call.WantRequest].
	Request model.Request

	claude *Claude
	scene  *Scene
	asks   bool
}

// WantRequest waits for a request on the session's row that no other call has claimed.
func (c *Call) WantRequest() *Call {
	c.scene.tb.Helper()
	c.claude.WantRow("a new request", func(row model.Session) bool {
		return slices.ContainsFunc(row.Requests, func(request model.Request) bool {
			if c.asks && !request.Answerable {
				return false // a question shows from its PreToolUse on, before any hook holds it
			}
			c.Request = request
			_, taken := c.claude.scene.claimed.LoadOrStore(request.ID, true)
			return !taken
		})
	})
	return c
}

// State asks the stand-in how the call stands.
func (c *Call) State() steer.Call {
	c.scene.tb.Helper()
	var state steer.Call
	c.claude.do("Call", c.ID, &state)
	return state
}

// Approve runs `agenttui approve`, as a script.
func (c *Call) Approve(args ...string) *Call { return c.decide("approve", args) }

// Deny runs `agenttui deny`, as a script.
func (c *Call) Deny(args ...string) *Call { return c.decide("deny", args) }

func (c *Call) decide(command string, args []string) *Call {
	c.scene.tb.Helper()
	c.scene.Must(append([]string{"agenttui", command, string(c.Request.ID)}, args...)...)
	return c
}

// AllowInPane answers Yes in the agent's permission prompt, which leaves the hook running.
func (c *Call) AllowInPane() *Call { return c.do("Answer", steer.Answer{Call: c.ID, Yes: true}) }

// RefuseInPane answers No there, which kills the hook and ends the turn.
func (c *Call) RefuseInPane() *Call { return c.do("Answer", steer.Answer{Call: c.ID}) }

// Finish ends a slow tool with this output.
func (c *Call) Finish(output string) *Call {
	return c.do("Finish", steer.Result{Call: c.ID, Output: output})
}

// Break ends a slow tool with an error.
func (c *Call) Break(reason string) *Call {
	return c.do("Finish", steer.Result{Call: c.ID, Error: reason})
}

func (c *Call) do(method string, args any) *Call {
	c.scene.tb.Helper()
	c.claude.do(method, args, nil)
	return c
}

// SignalHook signals the hook that holds the request, and its shell.
func (c *Call) SignalHook(signal syscall.Signal) *Call {
	c.scene.tb.Helper()
	hooks := c.State().Hooks
	if len(hooks) != 1 || hooks[0].Exited || hooks[0].PID == 0 {
		c.scene.tb.Fatalf("want one hook that waits, have %+v", hooks)
	}
	c.scene.check(syscall.Kill(-hooks[0].PID, signal))
	return c
}

// WantPhase waits until the call has come this far in the agent.
func (c *Call) WantPhase(phase steer.Phase) *Call {
	c.scene.tb.Helper()
	c.await("phase "+string(phase), func(state steer.Call) bool { return state.Phase == phase })
	return c
}

// WantDecision waits for the hook's decision, and returns it.
func (c *Call) WantDecision() steer.Decision {
	c.scene.tb.Helper()
	return *c.await("a decision", func(state steer.Call) bool { return state.Decision != nil }).Decision
}

// WantSilentHook waits for the hook to exit with status 0, having printed nothing.
func (c *Call) WantSilentHook() *Call {
	c.scene.tb.Helper()
	state := c.await("the hook's exit", func(state steer.Call) bool { return len(state.Hooks) == 1 && state.Hooks[0].Exited })
	if run := state.Hooks[0]; run.Code != 0 || run.Stdout != "" {
		c.scene.tb.Fatalf("want a silent hook, have %+v", run)
	}
	return c
}

// WantHeld checks that the request is open, and that its hook still waits.
func (c *Call) WantHeld() *Call {
	c.scene.tb.Helper()
	c.claude.WantRow(fmt.Sprint("request ", c.Request.ID), func(row model.Session) bool {
		return slices.ContainsFunc(row.Requests, func(request model.Request) bool { return request.ID == c.Request.ID && request.Answerable })
	})
	if state := c.State(); len(state.Hooks) != 1 || state.Hooks[0].Exited {
		c.scene.tb.Fatalf("want a hook that waits, have %+v", state)
	}
	return c
}

// WantOutcome waits for the request to end, checks how, and returns its one line of the log.
func (c *Call) WantOutcome(outcome model.Outcome, actor model.Actor) model.Record {
	c.scene.tb.Helper()
	record := c.scene.WantRecord(fmt.Sprint("request ", c.Request.ID), func(record model.Record) bool { return record.Request == c.Request.ID })
	if record.Outcome != outcome || record.Actor != actor {
		c.scene.tb.Fatalf("want %s by %s, have %+v", outcome, actor, record)
	}
	return record
}

// WantDelivered waits until the log says that the decision reached the agent.
func (c *Call) WantDelivered() *Call {
	c.scene.tb.Helper()
	c.scene.WantRecord(fmt.Sprint("the delivery of ", c.Request.ID), func(record model.Record) bool {
		return record.Request == c.Request.ID && record.Delivered
	})
	return c
}

func (c *Call) await(what string, ok func(steer.Call) bool) steer.Call {
	c.scene.tb.Helper()
	var state steer.Call
	c.scene.Eventually(func() error {
		state = c.State()
		return Unless(ok(state), "want %s, have %+v", what, state)
	})
	return state
}
