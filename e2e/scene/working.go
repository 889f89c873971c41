package scene

import (
	"encoding/json"
	"path/filepath"
	"strconv"

	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// The steps in this file need no permission, and return once the transcript has
// their result. Each is one reply, with the model and tokens that package steer names.

// Says writes a reply, and goes on with the turn.
func (t *Thread) Says(text string) *Thread {
	t.claude.scene.tb.Helper()
	t.claude.do("Say", steer.Reply{Text: text, Subagent: t.id}, nil)
	return t
}

// Ran makes a call of Bash that gives this output. The command is not run.
func (t *Thread) Ran(command, output string) *Thread {
	t.claude.scene.tb.Helper()
	t.Runs(command).Finish(output)
	return t
}

// Failed makes a call of Bash that exits with status 1 and this output. The command is not run.
func (t *Thread) Failed(command, output string) *Thread {
	t.claude.scene.tb.Helper()
	t.Runs(command).Break("Exit code 1\n" + output)
	return t
}

// Writes writes a real file, at a path from the session's folder.
func (t *Thread) Writes(path, content string) *Thread {
	t.claude.scene.tb.Helper()
	return t.performs("Write", Fields{"file_path": filepath.Join(t.claude.cwd, path), "content": content})
}

// Edits replaces a string that a real file has exactly once.
func (t *Thread) Edits(path, old, replacement string) *Thread {
	t.claude.scene.tb.Helper()
	return t.performs("Edit", Fields{"file_path": filepath.Join(t.claude.cwd, path), "old_string": old, "new_string": replacement})
}

// AddsTasks adds to the session's task list, whose entries are numbered from 1.
func (t *Thread) AddsTasks(subjects ...string) *Thread {
	t.claude.scene.tb.Helper()
	for _, subject := range subjects {
		t.performs("TaskCreate", Fields{"subject": subject, "description": subject})
	}
	return t
}

// SetsTask changes the status of an entry of the task list.
func (t *Thread) SetsTask(number int, status model.TaskStatus) *Thread {
	t.claude.scene.tb.Helper()
	return t.performs("TaskUpdate", Fields{"taskId": strconv.Itoa(number), "status": status})
}

// Delegates starts a subagent through the Agent tool. [Thread.Returns] ends it.
func (c *Claude) Delegates(description, prompt string) *Thread {
	c.scene.tb.Helper()
	starter := c.begins("Agent", Fields{"description": description, "prompt": prompt, "subagent_type": "general-purpose"})
	subagent := c.start(steer.Task{Type: "subagent", Name: "general-purpose", Prompt: prompt})
	subagent.starter = starter
	return subagent
}

// Returns ends a subagent that [Claude.Delegates] started, with the reply that is its result.
func (t *Thread) Returns(reply string) *Claude {
	t.claude.scene.tb.Helper()
	t.Says(reply).End()
	return t.claude.do("Finish", steer.Result{Call: t.starter.ID, Output: reply, Subagent: t.id}, nil)
}

// Stop is [Claude.Stop], to end a chain of steps.
func (t *Thread) Stop(message string) *Claude { return t.claude.Stop(message) }

func (t *Thread) begins(tool string, input Fields) *Call {
	t.claude.scene.tb.Helper()
	encoded, err := json.Marshal(input)
	t.claude.scene.check(err)
	return t.Use(steer.Use{Tool: tool, Input: encoded, Slow: true, Real: true})
}

func (t *Thread) performs(tool string, input Fields) *Thread {
	t.claude.scene.tb.Helper()
	if state := t.begins(tool, input).Finish("").State(); state.Phase != steer.Ran {
		t.claude.scene.tb.Fatalf("%s %v is %s", tool, input, state.Phase)
	}
	return t
}
