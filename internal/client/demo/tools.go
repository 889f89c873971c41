package demo

import (
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// step is a tool call. Only those on the demo's own files do anything: a command has its result written out.
type step struct {
	tool  string
	input object
	run   func() result
}

// other is a call of a tool that the demo only pretends to have.
func other(tool string, input object, output string) step {
	return step{tool, input, func() result { return result{output: output} }}
}

func bash(command, description, output string) step {
	return other("Bash", object{"command": command, "description": description}, output)
}

func failing(s step) step {
	return step{s.tool, s.input, func() result { return result{output: "Exit code 1\n" + s.run().output, failed: true} }}
}

// tasks sets the task list: so many are done, and the next is in progress.
func tasks(done int, names ...string) step {
	todos := make([]object, len(names))
	for i, name := range names {
		status := "pending"
		if i < done {
			status = "completed"
		} else if i == done {
			status = "in_progress"
		}
		todos[i] = object{"content": name, "status": status}
	}
	return other("TodoWrite", object{"todos": todos}, "The list is updated.")
}

func (a agent) read(name string) step {
	return step{"Read", object{"file_path": a.path(name)}, func() result {
		content, err := os.ReadFile(a.path(name))
		if err != nil {
			return result{output: err.Error(), failed: true}
		}
		return result{output: string(content)}
	}}
}

func (a agent) write(name, content string) step {
	return step{"Write", object{"file_path": a.path(name), "content": content}, func() result {
		if err := writeFile(a.path(name), content); err != nil {
			return result{output: err.Error(), failed: true}
		}
		return result{output: "The file is written.", details: object{"type": "create", "filePath": a.path(name), "content": content}}
	}}
}

func (a agent) edit(name, before, after string) step {
	return step{"Edit", object{"file_path": a.path(name), "old_string": before, "new_string": after}, func() result {
		read := a.read(name).run()
		if read.failed || !strings.Contains(read.output, before) {
			return result{output: "The text to replace is not in the file.", failed: true}
		}
		edited := strings.Replace(read.output, before, after, 1)
		if err := writeFile(a.path(name), edited); err != nil {
			return result{output: err.Error(), failed: true}
		}
		return result{output: "The file is updated.", details: object{"filePath": a.path(name), "structuredPatch": hunks(read.output, edited)}}
	}}
}

// hunks returns a change in the form that Claude Code records it.
func hunks(before, after string) (patch []object) {
	diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines) // the edits are its own
	for _, hunk := range diff.Hunks {
		var lines []string
		count := map[udiff.OpKind]int{}
		for _, line := range hunk.Lines {
			count[line.Kind]++
			sign := map[udiff.OpKind]string{udiff.Equal: " ", udiff.Delete: "-", udiff.Insert: "+"}[line.Kind]
			lines = append(lines, sign+strings.TrimSuffix(line.Content, "\n"))
		}
		patch = append(patch, object{
			"oldStart": hunk.FromLine, "oldLines": len(lines) - count[udiff.Insert],
			"newStart": hunk.ToLine, "newLines": len(lines) - count[udiff.Delete], "lines": lines,
		})
	}
	return patch
}
