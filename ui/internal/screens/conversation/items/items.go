// Package items lays out the rows of a conversation. All foreign text is made safe here.
package items

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/thread"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	// maxLines is the most of one text that is drawn. It bounds the work between two frames.
	maxLines = 3000
	// proseWidth is the longest line of words that is still easy to read.
	proseWidth = 120
	// lineBytes is more than one line of any terminal can show.
	lineBytes = 2 << 10
)

// Layout is the room, the inks and the clock that rows are laid out with.
type Layout struct {
	page.Layout
	// Skew is what to add to an item's time to get ours, and Today is the date that needs no saying.
	Skew  time.Duration
	Today string
	// TurnOver says that a call with no result is not running, and will get none.
	TurnOver bool
	// NameWidth is the room for a tool's name.
	NameWidth int
}

// Row returns at least one line.
func (l Layout) Row(row thread.Row) []string {
	var lines []string
	switch {
	case row.Run != nil:
		lines = []string{l.run(row)}
	case row.InRun:
		lines = paint.Hang("  ", "  ", l.less(2).call(row.Entry))
	case row.Kind == model.ItemPrompt:
		lines = l.prompt(row.Item)
	case row.Kind == model.ItemReply:
		lines = paint.Hang("  ", "  ", l.markdown(row.Text))
	case row.Kind == model.ItemPlan:
		lines = append([]string{l.Asking.Paint("≡ Plan")}, paint.Hang(l.rail(), l.rail(), l.markdown(row.Text))...)
	case row.Kind == model.ItemCompaction:
		lines = []string{l.compaction(row.Item)}
	case row.Kind == model.ItemError:
		lines = l.head(l.prose().Item(l.Bad.Paint("✗ "), cmp.Or(row.Text, "The turn failed"), l.Removed))
	case row.Kind == model.ItemTool && row.Tool != nil:
		lines = l.call(row.Entry)
	default:
		lines = l.head(l.prose().Item(l.Muted.Paint("· "), cmp.Or(strings.TrimSpace(row.Text), string(row.Kind)), l.Muted))
	}
	if len(lines) == 0 {
		return []string{l.Muted.Paint("  (empty)")}
	}
	return lines
}

// Apart reports whether a blank line goes between two rows. Calls that take one line each are a list.
func (l Layout) Apart(upper, lower thread.Row) bool {
	listed := upper.Kind == model.ItemTool && lower.Kind == model.ItemTool && (upper.Run != nil || !upper.Open)
	return !l.Dense && !listed
}

// Time is when an item happened, with the date unless that is today. It is empty if that is not known.
func (l Layout) Time(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return page.Clock(at.Add(l.Skew).Local(), l.Today)
}

// prompt is a band across the view, so that turns can be told apart at a glance.
func (l Layout) prompt(item model.Item) []string {
	at, words := l.Time(item.At), l
	if l.Width < 4*len(at) {
		at = ""
	} else if at != "" {
		words = l.less(len(at) + 2)
	}
	lines := l.head(words.prose().Item(l.Key.Paint("› "), strings.TrimSpace(item.Text), l.Strong))
	for i, line := range lines {
		lines[i], at = l.Selected.Under(paint.Spread(line, l.Muted.Paint(at), l.Width)), ""
	}
	return lines
}

func (l Layout) markdown(text string) []string { return l.head(l.less(2).prose().Markdown(text)) }

func (l Layout) compaction(item model.Item) string {
	title := paint.Dotted(short(cmp.Or(item.Text, "Compacted")), l.Time(item.At))
	rule := strings.Repeat("─", max(l.Width-paint.Width(title)-4, 0))
	return l.Border.Paint("── ") + l.Muted.Paint(title) + " " + l.Border.Paint(rule)
}

// Waiting lays out a request that is open, with at most limit lines of its detail, which may be nil.
func (l Layout) Waiting(request model.Request, detail *model.Detail, limit int) []string {
	title := "Waiting for you"
	if request.Orphaned {
		title = "Was waiting when its agent died"
	}
	if request.Subagent != "" {
		title += ", in subagent " + short(request.Subagent)
	}
	var warning string
	if request.Warnings.Any() {
		warning = l.WarningSign()
	}
	lines := []string{l.Urgent.Paint("! "+title+": ") + warning + short(request.Summary)}
	if detail == nil {
		return lines
	}
	dense := l.less(2)
	dense.Dense = true
	body, cut := dense.Request(*detail).Head(min(limit, maxLines))
	if cut {
		body = append(body, l.Muted.Paint("… and more"))
	}
	rail := l.Urgent.Paint("│") + " "
	return append(lines, paint.Hang(rail, rail, body)...)
}

// head lays out a text, or as much of it as may be drawn.
func (l Layout) head(text scroll.Text) []string {
	lines, cut := text.Head(maxLines)
	if cut {
		return append(slices.Clip(lines), l.Muted.Paint("… the rest is too long to draw, but can be copied"))
	}
	return lines
}

func (l Layout) rail() string { return l.Border.Paint("│") + " " }

func (l Layout) less(columns int) Layout {
	l.Width = max(l.Width-columns, 1)
	return l
}

func (l Layout) prose() Layout { return l.less(max(l.Width-proseWidth, 0)) }

func foldSign(open bool) string {
	if open {
		return "▾"
	}
	return "▸"
}

// short makes foreign text safe for one line, at a cost that does not depend on its length.
func short(text string) string {
	if len(text) > lineBytes {
		text = strings.ToValidUTF8(text[:lineBytes], "") + "…"
	}
	return paint.Line(text)
}
