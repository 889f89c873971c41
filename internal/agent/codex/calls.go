package codex

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

const spawnTool = "spawn_agent"

// responseItem is a rollout's copy of a message, a call or a result, as the model sees it.
type responseItem struct {
	Role    string `json:"role"`
	Content parts  `json:"content"`

	CallID model.ToolUseID `json:"call_id"`
	Tool   string          `json:"name"`
	// A call has Arguments, which is a string of JSON, or Input, which is plain text, or an Action.
	Arguments string          `json:"arguments"`
	Input     string          `json:"input"`
	Action    json.RawMessage `json:"action"`
	Output    json.RawMessage `json:"output"`
}

func (r *responseItem) step(kind string) (step agent.Step) {
	switch {
	case kind == "web_search_call": // it is written once it is over, and has no result
		step = callStep("web_search", r.Action)
		step.Call.Result = model.ResultRan
	case kind == "local_shell_call":
		step = callStep("shell", r.Action)
	case kind == "function_call":
		step = callStep(r.Tool, json.RawMessage(r.Arguments))
	case r.Tool == patchTool:
		step = patchStep(r.Input)
	case r.Tool == "exec":
		step = scriptStep(r.Input)
	default:
		input, _ := json.Marshal(r.Input) // a string always encodes
		step = callStep(r.Tool, input)
	}
	step.Call.ID = r.CallID
	return step
}

// callStep lays out a call whose arguments are JSON. A shell has the name that hooks give it.
func callStep(tool string, arguments json.RawMessage) agent.Step {
	content := toolCall{Tool: tool, Input: arguments}.content()
	fingerprint := agent.Fingerprint(tool, arguments)
	var tasks *agent.TaskChange
	switch tool {
	case "exec_command", "shell", "shell_command":
		if command := commandIn(arguments); command != "" {
			return shellStep(command, arguments)
		}
	case patchTool:
		if patch := agent.StringArg(arguments, "input"); patch != "" {
			return patchStep(patch)
		}
	case "update_plan":
		if tasks = planIn(arguments); tasks != nil {
			content.Subject = agent.TasksSubject(tasks.List)
		}
	case spawnTool:
		content.Subject = cmp.Or(agent.StringArg(arguments, "message"), content.Subject)
	case typingTool:
		if agent.StringArg(arguments, "chars") == "" {
			fingerprint = ""
		}
	case "wait", "wait_agent":
		fingerprint = ""
	}
	step := agent.CallStep("", content)
	step.Fingerprint, step.Tasks, step.Delegates = fingerprint, tasks, tool == spawnTool
	return step
}

func shellStep(command string, arguments json.RawMessage) agent.Step {
	// The last two only say how much of the output the model wants.
	fields := agent.Fields(arguments, "cmd", "command", "type", "yield_time_ms", "max_output_tokens")
	step := agent.CallStep("", model.Content{Tool: shellTool, Command: command, Fields: fields})
	step.Fingerprint, step.StatesExit = agent.StringArg(arguments, "workdir")+"\x00"+command, true
	return step
}

// commandIn returns a shell call's command. Older versions give a list, which is mostly a shell and its line.
func commandIn(arguments json.RawMessage) string {
	if line := cmp.Or(agent.StringArg(arguments, "cmd"), agent.StringArg(arguments, "command")); line != "" {
		return line
	}
	var args struct {
		Command []string `json:"command"`
	}
	_ = agent.DecodeObject(arguments, &args) // with no command, the arguments are shown as they are
	words := args.Command
	if len(words) == 3 && strings.HasSuffix(words[0], "sh") && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return shellquote.Line(words...)
}

func planIn(arguments json.RawMessage) *agent.TaskChange {
	var args struct {
		Plan []struct {
			Step   string `json:"step"`
			Status string `json:"status"`
		} `json:"plan"`
	}
	if agent.DecodeObject(arguments, &args) != nil || args.Plan == nil {
		return nil
	}
	change := &agent.TaskChange{Action: agent.ReplaceTasks, AtOnce: true}
	for _, step := range args.Plan {
		change.List = append(change.List, model.Task{Text: step.Step, Status: agent.TaskStatus(step.Status)})
	}
	return change
}
