package items

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/thread"
)

// The room for a tool's name. A longer one would push every subject too far from its sign.
const minNameWidth, maxNameWidth = 5, 12

// NameWidth returns the room in which the names of some rows' tools leave their subjects lined up.
func NameWidth(rows thread.Rows) int {
	width := minNameWidth
	for _, row := range rows {
		if row.Tool != nil && row.Run == nil && len(row.Tool.Name) <= maxNameWidth {
			width = max(width, len(row.Tool.Name))
		}
	}
	return width
}

// call is one line, and beneath it all that is known of the call if it is unfolded.
func (l Layout) call(entry *thread.Entry) []string {
	call := entry.Tool
	sign, words := l.CallResult(call.Result, l.TurnOver)
	var leads string
	if call.Subagent != "" {
		leads = l.Accent.Paint("→ subagent")
	}
	name := short(cmp.Or(call.Name, entry.Text))
	line, cut := l.line(sign+" "+l.Strong.Paint(name)+paint.Spaces(l.NameWidth-paint.Width(name))+" "+short(call.Subject),
		l.LineCounts(call.Added, call.Removed), words, leads)
	if !entry.Open {
		return []string{line}
	}
	return append([]string{line}, paint.Hang(l.rail(), l.rail(), l.less(2).unfolded(call, cut))...)
}

// unfolded repeats the subject only if the call's line had no room for it.
func (l Layout) unfolded(call *model.ToolCall, withSubject bool) []string {
	var lines []string
	if withSubject && !Shortened(call) {
		lines = l.head(l.Item("", call.Subject, l.Accent))
	}
	lines = append(lines, l.head(l.Item("", strings.Trim(call.Input, "\n"), ""))...)
	lines = append(lines, l.head(l.Patch(call.Subject, call.Patch))...)
	output := strings.Trim(call.Output, "\n")
	switch {
	case output == "" && call.Result == "":
		output = "(no result)"
	case output == "" && call.Patch == "":
		output = "(no output)"
	}
	ink := l.Muted
	if call.Result == model.ResultError {
		ink = l.Removed
	}
	return append(lines, l.head(l.Item(l.Muted.Paint("→ "), output, ink))...)
}

// Shortened reports whether a call's subject had to be cut or joined to make one line, so that only its input has it whole.
func Shortened(call *model.ToolCall) bool {
	return call.Input != "" && (call.Subject == "" || strings.HasSuffix(call.Subject, "…") || strings.Contains(call.Subject, "⏎"))
}

// run is the line that stands for some calls: how many, of which tools, and what came of them.
func (l Layout) run(row thread.Row) string {
	var added, removed, failed int
	uses := map[string]int{}
	for _, entry := range row.Run {
		uses[entry.Tool.Name]++
		added, removed = added+entry.Tool.Added, removed+entry.Tool.Removed
		if result := entry.Tool.Result; result != "" && result != model.ResultRan {
			failed++
		}
	}
	tools := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
	for i, name := range tools {
		tools[i] = fmt.Sprintf("%s ×%d", short(name), uses[name])
	}
	var failures string
	if failed > 0 {
		failures = l.Removed.Paint(fmt.Sprint(failed, " failed"))
	}
	title := l.Accent.Paint(foldSign(row.RunOpen) + " " + page.Count(len(row.Run), "call"))
	line, _ := l.line(title+"  "+l.Muted.Paint(strings.Join(tools, ", ")), l.LineCounts(added, removed), failures)
	return line
}

// line puts short notes after some words, and says whether the words had to be cut for them.
func (l Layout) line(words string, notes ...string) (line string, cut bool) {
	var tail string
	for _, note := range notes {
		if note != "" && paint.Width(tail+note) < l.Width/2 {
			tail += "  " + note
		}
	}
	room := l.Width - paint.Width(tail)
	return paint.Cut(words, room) + tail, paint.Width(words) > room
}
