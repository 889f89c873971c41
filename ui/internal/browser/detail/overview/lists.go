package overview

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// maxToolWidth bounds the column of tool names, which for an MCP tool can be very long.
const maxToolWidth = 14

// headed is a heading over some items. With one line it is the heading and then brief, and
// with too few it keeps the item at focus in view. total counts items that were never sent too.
func headed(l page.Layout, heading, brief string, items []string, focus, total int) part {
	over := func(shown []string) []string {
		var rest string
		if len(shown) > 0 && len(shown) < total {
			rest = l.Muted.Paint(fmt.Sprintf(" · %d shown", len(shown)))
		}
		return append([]string{heading + rest}, shown...)
	}
	return part{scroll.Lines(over(items)...), func(n int) []string {
		if n == 1 {
			return []string{paint.Dotted(heading, l.Muted.Paint(brief))}
		}
		from := max(min(focus-(n-2)/2, len(items)-(n-1)), 0)
		return over(items[from : from+n-1])
	}}
}

// tasks is the agent's own list. A row has only its counts.
func tasks(l page.Layout, onRow *model.Progress, list []model.Task) part {
	progress, items := model.Progress{Total: len(list)}, make([]string, len(list))
	for i, task := range list {
		switch text := paint.Line(task.Text); task.Status {
		case model.TaskCompleted:
			progress.Done++
			items[i] = l.Good.Paint("[x] ") + l.Muted.Paint(text)
		case model.TaskInProgress:
			items[i] = l.Busy.Paint("[›] ") + l.Strong.Paint(text)
		default:
			items[i] = l.Muted.Paint("[ ] ") + text
		}
	}
	if progress = *cmp.Or(onRow, &progress); progress.Total == 0 {
		return part{}
	}
	current := slices.IndexFunc(list, func(t model.Task) bool { return t.Status == model.TaskInProgress })
	if current < 0 {
		current = slices.IndexFunc(list, func(t model.Task) bool { return t.Status != model.TaskCompleted })
	}
	var brief string
	if current >= 0 {
		brief = paint.Line(list[current].Text)
	}
	return headed(l, l.Strong.Paint("Tasks ")+l.Progress(progress), brief, items, current, progress.Total)
}

// changes is the changed files. A row counts them all, and the work lists the first of them.
func changes(l page.Layout, onRow *model.DiffStat, files []model.FileDiff) part {
	stat := model.Diff{Files: files}.Stat()
	if stat = *cmp.Or(onRow, &stat); stat.Files == 0 {
		return part{}
	}
	items, names := make([]string, len(files)), make([]string, len(files))
	for i, file := range files {
		name, right := paint.Line(file.Path), l.LineCounts(file.Added, file.Removed)
		if file.OldPath != "" {
			name = paint.Line(file.OldPath) + " → " + name
		}
		if right == "" {
			right = l.Muted.Paint(paint.Cut(paint.Line(file.Note), l.Width/3))
		}
		letter, ink := page.FileMark(l.Theme, file.Status)
		items[i] = paint.Spread(ink.Paint(letter)+" "+paint.CutStart(name, l.Width-3-paint.Width(right)), right, l.Width)
		names[i] = paint.Line(path.Base(file.Path))
	}
	heading := l.Strong.Paint("Changed ") + strings.TrimSpace(page.Count(stat.Files, "file")+" "+l.LineCounts(stat.Added, stat.Removed))
	return headed(l, heading, strings.Join(names, ", "), items, 0, stat.Files)
}

// calls is the latest tool calls, of which the newest matter most. A run of equal ones takes one line.
func calls(l page.Layout, row *rowset.Row, list []model.ToolCall) part {
	column := 0
	for _, call := range list {
		column = min(max(column, paint.Width(paint.Line(call.Name))), maxToolWidth)
	}
	var lines []string
	for len(list) > 0 {
		call, run := list[0], 1
		for ; run < len(list) && list[run].Name == call.Name && list[run].Subject == call.Subject && list[run].Result == call.Result; run++ {
			call.Added, call.Removed = call.Added+list[run].Added, call.Removed+list[run].Removed
		}
		list = list[run:]
		sign, right := l.CallResult(call.Result, screen.TurnOver(row))
		if call.Result == model.ResultRan {
			right = l.LineCounts(call.Added, call.Removed)
		}
		if run > 1 && call.Added+call.Removed > 0 { // they share a file, but are not the same call
			right = l.Muted.Paint(page.Count(run, "edit")) + " " + right
		} else if run > 1 {
			right = strings.TrimSpace(l.Muted.Paint(fmt.Sprintf("×%d", run)) + " " + right)
		}
		subject := call.Subject
		if row.Cwd != "" {
			subject = strings.TrimPrefix(subject, row.Cwd+"/")
		}
		left := sign + " " + l.Muted.Paint(paint.Fit(paint.Line(call.Name), column)) + "  " + paint.Line(subject)
		lines = append(lines, paint.Spread(left, right, l.Width))
	}
	return part{scroll.Lines(lines...), func(n int) []string { return lines[len(lines)-n:] }}
}
