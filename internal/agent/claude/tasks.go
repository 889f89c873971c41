package claude

import (
	"cmp"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// taskChange returns what a call does to the task list, if anything, and a few words for that.
func taskChange(call block) (change *agent.TaskChange, subject string) {
	if call.Tool != "TaskCreate" && call.Tool != "TaskUpdate" && call.Tool != "TodoWrite" {
		return nil, ""
	}
	var args struct {
		ID      string `json:"taskId"`
		Subject string `json:"subject"`
		Status  string `json:"status"`
		Todos   []struct {
			Content string `json:"content"`
			Status  string `json:"status"`
		} `json:"todos"`
	}
	if agent.DecodeObject(call.Input, &args) != nil {
		return nil, ""
	}
	switch call.Tool {
	case "TaskCreate":
		return &agent.TaskChange{Action: agent.CreateTask, Task: model.Task{Text: args.Subject, Status: model.TaskPending}}, args.Subject
	case "TaskUpdate":
		change = &agent.TaskChange{Action: agent.UpdateTask, ID: args.ID, Task: model.Task{Text: args.Subject}}
		if args.Status == "deleted" {
			change.Action = agent.DeleteTask
		} else if args.Status != "" {
			change.Task.Status = agent.TaskStatus(args.Status)
		}
		return change, "#" + args.ID + " " + cmp.Or(strings.ReplaceAll(args.Status, "_", " "), args.Subject)
	default:
		change = &agent.TaskChange{Action: agent.ReplaceTasks}
		for _, todo := range args.Todos {
			change.List = append(change.List, model.Task{Text: todo.Content, Status: agent.TaskStatus(todo.Status)})
		}
		return change, agent.TasksSubject(change.List)
	}
}
