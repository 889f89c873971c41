package lists

import (
	"cmp"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

const (
	// markWidth is that of the selection bar, the state's sign and a space.
	markWidth = 3
	// topicFrom is the least width at which a one-line row has room for its topic.
	topicFrom = 76
	// leastWords is how much of a line's own words the figures beside them must leave.
	leastWords = 20
	// ageWidth is that of the usual ages, to which they are padded so that the figures before them line up.
	ageWidth = 3
)

// appearance is everything that a row's lines depend on. A map allocates for each key of over 128 bytes, so it must not grow.
type appearance struct {
	row            *rowset.Row
	theme          *paint.Theme
	columns        columns
	selected, live bool
	qualifier      string
	// folded is the number of rows on the line, if it is a fold.
	folded int
	// tick is empty unless some row is marked, and members unless the line is a fold.
	tick, members, tail string
}

func (a appearance) draw() []string {
	row, theme, c := a.row, a.theme, a.columns
	bar, nameInk, textInk := " ", theme.Strong, paint.Ink("")
	if a.selected {
		bar = theme.Accent.Paint("▌")
	}
	sign, signInk := page.Mark(theme, row)
	if !a.live {
		signInk, nameInk, textInk = theme.Muted, theme.Muted, theme.Muted
	}
	left := bar + a.tick + signInk.Paint(sign) + " "
	if row.Record != nil {
		left += signInk.Paint(paint.Fit(page.Ending(row.Record.Ending), c.outcome-1)) + " "
	}
	left += a.nameCell(nameInk) + "  " + a.caveats()
	tail := paint.Spaces(ageWidth-paint.Width(a.tail)) + a.tail + " "
	room, summary := c.width-paint.Width(left)-paint.Width(tail)-1, gist(row)
	keep, keepFromAlerts := min(paint.Width(summary), leastWords), 0
	if row.Summarised() != nil { // no figure may cost any of a request, or of its warning
		keep = paint.Width(summary + a.warning())
		keepFromAlerts = keep
	}
	alerts := a.alerts(room - keepFromAlerts - 1)
	figures := alerts
	if !c.twoLines {
		figures += a.figures(room - keep - paint.Width(alerts) - 1)
	}
	if figures != "" {
		tail, room = " "+figures+tail, room-paint.Width(figures)-1
	}
	lines := []string{paint.Spread(left+a.words(textInk.Paint(summary), room), tail, c.width)}
	if c.twoLines {
		indent := markWidth + paint.Width(a.tick)
		lines = append(lines, bar+paint.Spaces(indent-1)+a.below(c.width-indent-1)+" ")
	}
	for i := 0; a.selected && i < len(lines); i++ {
		lines[i] = theme.Selected.Under(lines[i])
	}
	return lines
}

// words fits a summary in its room, with what must show after it however long it is.
func (a appearance) words(summary string, room int) string {
	oneLine := !a.columns.twoLines
	switch reason := a.row.Reason; {
	case oneLine && a.row.State == model.StateQuarantined && reason != "":
		if summary == "" || a.row.Summary == reason {
			return a.theme.Muted.Paint(paint.Line(reason))
		}
		after := a.theme.Muted.Paint(" · " + paint.Line(reason))
		return paint.Cut(summary, max(room-paint.Width(after), room/3)) + after
	case oneLine && a.columns.width >= topicFrom && paint.Width(summary) < room:
		return summary + a.aside()
	default:
		return paint.Cut(summary, room)
	}
}

func (a appearance) warning() string {
	if request := a.row.Summarised(); request != nil && request.Warnings.Any() {
		return a.theme.Bad.Paint(" · " + paint.Line(request.Warnings.List()[0]))
	}
	return ""
}

// aside follows the summary on a wide row of one line.
func (a appearance) aside() string {
	if warning := a.warning(); warning != "" {
		return warning
	}
	if a.folded > 0 || a.row.Topic == "" || a.row.Topic == a.row.Summary {
		return ""
	}
	return a.theme.Muted.Paint(" · " + paint.Line(a.row.Topic))
}

// below is the second line of a row that has two.
func (a appearance) below(width int) string {
	switch warned := a.row.Warned(); {
	case a.folded > 0:
		return a.theme.Muted.Paint(paint.Fit(a.members, width))
	case warned == nil || a.row.Reason != "":
		return a.about(width)
	case a.row.Summarised().Warnings.Any():
		return a.theme.Bad.Paint(paint.Fit(paint.Line(a.row.Summarised().Warnings.List()[0]), width))
	default:
		return a.theme.Bad.Paint(paint.Fit("⚠ "+paint.Line(warned.Summary), width))
	}
}

func (a appearance) nameCell(ink paint.Ink) string {
	width := a.columns.name
	name := lineName(a.row, a.qualifier).Within(width)
	return paint.Fit(a.theme.Variable.Paint(name.Machine)+ink.Paint(name.Title)+a.theme.Muted.Paint(name.Qualifier), width)
}

// caveats go before the summary, where a long command cannot push them off the row.
func (a appearance) caveats() string {
	var caveats string
	room := a.columns.width / 3
	if unfamiliar := page.Unfamiliar(a.row); unfamiliar != "" {
		caveats = a.theme.Muted.Paint("["+paint.Cut(unfamiliar, room)+"]") + " "
	}
	if request := a.row.Summarised(); request != nil && a.folded == 0 {
		if request.Warnings.Any() {
			caveats = page.Layout{Theme: a.theme}.WarningSign() + caveats
		}
		if folder := page.Elsewhere(request.Cwd, a.row.Cwd); folder != "" {
			caveats += a.theme.Urgent.Paint("in "+paint.CutStart(folder, room)) + " "
		}
	}
	return caveats
}

// gist is a row's summary. Prose is cut to its first line, and loses the marks of
// a heading, which an older bridge leaves in. A command is never changed.
func gist(row *rowset.Row) string {
	summary := paint.Line(row.Summary)
	if row.State != model.StateDone && !strings.HasPrefix(summary, "Plan: ") {
		return summary
	}
	summary, _, _ = strings.Cut(summary, " ⏎ ")
	if label, text, _ := strings.Cut(summary, ": "); strings.HasPrefix(text, "#") {
		if heading, found := strings.CutPrefix(strings.TrimLeft(text, "#"), " "); found {
			return label + ": " + strings.TrimPrefix(heading, label+": ")
		}
	}
	return summary
}

// about is the second line of a row that has no warning to give.
func (a appearance) about(width int) string {
	row, muted := a.row, a.theme.Muted
	if reason := beyondSummary(row); reason != "" {
		return muted.Paint(paint.Fit(paint.Line(reason), width))
	}
	topic, mode := row.Topic, row.Mode
	if topic == row.Summary {
		topic = ""
	}
	if mode == "default" {
		mode = ""
	}
	about := paint.Line(cmp.Or(paint.Dotted(cmp.Or(row.Branch, row.Worktree), topic), row.Cwd))
	right := muted.Paint(paint.Dotted(paint.Line(mode), page.Tokens(row.ContextTokens)))
	right = a.figures(width-paint.Width(right)-min(paint.Width(about), leastWords)) + right
	return paint.Spread(muted.Paint(about), strings.TrimRight(right, " "), width)
}

// beyondSummary returns what a row's reason adds to its summary. That of a blocked call quotes the summary.
func beyondSummary(row *rowset.Row) string {
	const dot = " · "
	rest := strings.Replace(dot+row.Reason+dot, dot+row.Summary+dot, dot, 1)
	return strings.TrimSuffix(strings.TrimPrefix(rest, dot), dot)
}
