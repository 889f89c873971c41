package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/e2e/steer"
)

// toolInput has the members of all the tools that the stand-in can perform.
type toolInput struct {
	Path    string `json:"file_path"`
	Content string `json:"content"`
	Old     string `json:"old_string"`
	New     string `json:"new_string"`
	Subject string `json:"subject"`
	TaskID  string `json:"taskId"`
	Status  string `json:"status"`
}

// perform does a tool's work. It returns what the model is told, and the tool's own response.
func (c *Claude) perform(call *call, given steer.Result) (result steer.Result, response object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var input toolInput
	check(json.Unmarshal(call.Input, &input))
	var err error
	switch call.Tool {
	case "Write":
		result.Output, response, err = input.write()
	case "Edit":
		result.Output, response, err = input.edit()
	case "TaskCreate":
		result.Output, response = c.createTaskLocked(input)
	case "TaskUpdate":
		result.Output, response, err = c.updateTaskLocked(input)
	case "Agent":
		result, response = given, object{"status": "completed", "agentId": given.Subagent, "content": []object{text(given.Output)}}
	default:
		err = fmt.Errorf("the stand-in cannot perform %s", call.Tool)
	}
	if err != nil {
		result.Error = "<tool_use_error>" + err.Error() + "</tool_use_error>"
	}
	return result, response
}

func (in toolInput) write() (string, object, error) {
	said := "File created successfully at: " + in.Path
	response := object{"type": "create", "filePath": in.Path, "content": in.Content, "structuredPatch": []object{}, "originalFile": nil}
	if before, err := os.ReadFile(in.Path); err == nil {
		said = "The file " + in.Path + " has been updated successfully."
		response["type"], response["originalFile"], response["structuredPatch"] = "update", string(before), hunks(string(before), in.Content)
	}
	return said, response, errors.Join(os.MkdirAll(filepath.Dir(in.Path), 0o700), os.WriteFile(in.Path, []byte(in.Content), 0o600))
}

func (in toolInput) edit() (string, object, error) {
	data, err := os.ReadFile(in.Path)
	if err != nil {
		return "", nil, err
	}
	before := string(data)
	if matches := strings.Count(before, in.Old); matches != 1 {
		return "", nil, fmt.Errorf("found %d matches of the string to replace", matches)
	}
	after := strings.Replace(before, in.Old, in.New, 1)
	response := object{"filePath": in.Path, "oldString": in.Old, "newString": in.New, "originalFile": before, "structuredPatch": hunks(before, after)}
	return "The file " + in.Path + " has been updated successfully.", response, os.WriteFile(in.Path, []byte(after), 0o600)
}

// hunks returns one hunk, from the first line that differs to the last, with three lines on each side.
func hunks(before, after string) []object {
	const context = 3
	split := func(content string) []string { return strings.Split(strings.TrimSuffix(content, "\n"), "\n") }
	old, now := split(before), split(after)
	first, oldEnd, newEnd := 0, len(old), len(now)
	for first < min(oldEnd, newEnd) && old[first] == now[first] {
		first++
	}
	for first < min(oldEnd, newEnd) && old[oldEnd-1] == now[newEnd-1] {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	start, trailing := max(0, first-context), min(context, len(old)-oldEnd)
	var lines []string
	add := func(mark string, some []string) {
		for _, line := range some {
			lines = append(lines, mark+line)
		}
	}
	add(" ", old[start:first])
	add("-", old[first:oldEnd])
	add("+", now[first:newEnd])
	add(" ", old[oldEnd:oldEnd+trailing])
	return []object{{"oldStart": start + 1, "oldLines": oldEnd + trailing - start, "newStart": start + 1, "newLines": newEnd + trailing - start, "lines": lines}}
}

func (c *Claude) createTaskLocked(in toolInput) (string, object) {
	c.taskList = append(c.taskList, "pending")
	id := strconv.Itoa(len(c.taskList))
	return fmt.Sprintf("Task #%s created successfully: %s", id, in.Subject), object{"task": object{"id": id, "subject": in.Subject}}
}

func (c *Claude) updateTaskLocked(in toolInput) (string, object, error) {
	number, err := strconv.Atoi(in.TaskID)
	if err != nil || number < 1 || number > len(c.taskList) {
		return "", nil, errors.New("task not found")
	}
	change := object{"from": c.taskList[number-1], "to": in.Status}
	c.taskList[number-1] = in.Status
	return "Updated task #" + in.TaskID + " status", object{"success": true, "taskId": in.TaskID, "updatedFields": []string{"status"}, "statusChange": change}, nil
}
