package conversation

import (
	"cmp"
	"slices"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// maxTasks bounds a task list. Its newest entries stay.
const maxTasks = 200

// taskList is an agent's own list, as its calls have left it.
type taskList []task

type task struct {
	model.Task
	id string
}

// apply makes a change. created is the id that the call's result gives a new task.
func (l *taskList) apply(change agent.TaskChange, created string) {
	tasks := *l
	id := name(cmp.Or(change.ID, created))
	at := slices.IndexFunc(tasks, func(t task) bool { return t.id == id && id != "" })
	text := taskText(change.Task.Text)
	switch {
	case change.Action == agent.ReplaceTasks:
		tasks = nil
		for _, entry := range change.List {
			tasks = append(tasks, task{Task: model.Task{Text: taskText(entry.Text), Status: entry.Status}})
		}
	case at >= 0 && change.Action == agent.DeleteTask:
		tasks = slices.Delete(tasks, at, at+1)
	case at >= 0:
		tasks[at].Task = model.Task{Text: cmp.Or(text, tasks[at].Text), Status: cmp.Or(change.Task.Status, tasks[at].Status)}
	case change.Action == agent.CreateTask:
		tasks = append(tasks, task{model.Task{Text: text, Status: change.Task.Status}, id})
	}
	*l = keepLast(tasks, maxTasks)
}

func taskText(text string) string {
	if text = agent.Words(text); len(text) > maxNameBytes {
		return name(text) + "…"
	}
	return text
}

func (l *taskList) list() (tasks []model.Task) {
	for _, t := range *l {
		tasks = append(tasks, t.Task)
	}
	return tasks
}
