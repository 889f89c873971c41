package ui

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

const (
	// longSilence is how long a working session may go unheard before its row says so.
	longSilence  = 2 * time.Minute
	maxNameWidth = 32
	// markWidth holds the selection bar, the state's sign and a space.
	markWidth = 3
	// topicFrom is the least width at which a one-line row has room for its topic.
	topicFrom = 76
)

// columns are the widths that the rows of one frame share.
type columns struct {
	width, name, outcome int
	twoLines             bool
}

func (d *dashboard) measure(rows []*roster.Row, width, rowHeight int) columns {
	c := columns{width: width, twoLines: rowHeight == 2}
	for _, row := range rows {
		c.name = max(c.name, paint.Width(d.name(row)))
		if row.Record != nil {
			c.outcome = max(c.outcome, len(page.Ending(row.Record.Ending))+2)
		}
	}
	c.outcome = min(c.outcome, width*45/100)
	c.name = min(c.name, (width-c.outcome)*35/100, maxNameWidth)
	return c
}

// nameParts are a row's host, title and what tells it from its twins, all safe.
func (d *dashboard) nameParts(row *roster.Row) (host, title, qualifier string) {
	if row.Host != "" {
		host = paint.Line(row.Host) + ":"
	}
	return host, paint.Line(cmp.Or(row.Title, string(row.Agent))), paint.Line(d.rows.Qualifier(row))
}

func (d *dashboard) name(row *roster.Row) string {
	host, title, qualifier := d.nameParts(row)
	return host + title + qualifier
}

// nameCell shortens the title before the parts that tell rows apart.
func (d *dashboard) nameCell(row *roster.Row, ink paint.Ink, width int) string {
	const leastPart = 4
	host, title, qualifier := d.nameParts(row)
	if paint.Width(host+title+qualifier) > width {
		host = paint.Cut(host, max(width/2, leastPart))
		title = paint.Cut(title, max(width-paint.Width(host+qualifier), leastPart))
		qualifier = paint.CutStart(qualifier, width-paint.Width(host+title))
	}
	return paint.Fit(d.theme.Variable.Paint(host)+ink.Paint(title)+d.theme.Muted.Paint(qualifier), width)
}

// stateSigns tell the states apart without colour.
var stateSigns = map[model.State]string{
	model.StateApproval: "!", model.StateQuestion: "?", model.StatePlan: "≡", model.StateWaiting: "›",
	model.StateFailed: "✗", model.StateOrphan: "†", model.StateQuarantined: "⊘", model.StateDone: "✓", model.StateWorking: "●",
}

func (d *dashboard) mark(row *roster.Row) (sign string, ink paint.Ink) {
	if row.Record != nil {
		return d.outcomeMark(row.Record.Ending)
	}
	sign = cmp.Or(stateSigns[row.State], "○")
	switch row.State {
	case model.StateApproval, model.StateWaiting:
		return sign, d.theme.Urgent
	case model.StateQuestion, model.StatePlan:
		return sign, d.theme.Asking
	case model.StateFailed, model.StateOrphan, model.StateQuarantined:
		return sign, d.theme.Bad
	case model.StateDone:
		return sign, d.theme.Good
	case model.StateWorking:
		return sign, d.theme.Busy
	default:
		return sign, d.theme.Muted
	}
}

// rowLook is everything that a row's lines depend on.
type rowLook struct {
	row             *roster.Row
	columns         columns
	selected, live  bool
	qualifier, tail string
}

// rowLines draws only the rows that differ from the last frame's.
func (d *dashboard) rowLines(row *roster.Row, selected bool, c columns) []string {
	look := rowLook{row, c, selected, d.link(row.Host).live, d.rows.Qualifier(row), d.rowTail(row)}
	lines, drawn := d.drawn.lastRows[look]
	if !drawn {
		lines = d.drawRow(look)
	}
	d.drawn.rows[look] = lines
	return lines
}

func (d *dashboard) drawRow(look rowLook) []string {
	row, selected, c := look.row, look.selected, look.columns
	bar, nameInk, textInk := " ", d.theme.Strong, paint.Ink("")
	if selected {
		bar = d.theme.Accent.Paint("▌")
	}
	sign, signInk := d.mark(row)
	if !look.live {
		signInk, nameInk, textInk = d.theme.Muted, d.theme.Muted, d.theme.Muted
	}
	left := bar + signInk.Paint(sign) + " "
	if row.Record != nil {
		left += signInk.Paint(paint.Fit(page.Ending(row.Record.Ending), c.outcome-1)) + " "
	}
	left += d.nameCell(row, nameInk, c.name) + "  " + textInk.Paint(gist(row))
	if topic := paint.Line(row.Topic); !c.twoLines && c.width >= topicFrom && topic != "" && row.Topic != row.Summary {
		left += d.theme.Muted.Paint(" · " + topic)
	}
	lines := []string{paint.Spread(left, look.tail+" ", c.width)}
	if c.twoLines {
		lines = append(lines, bar+paint.Spaces(markWidth-1)+d.theme.Muted.Paint(secondLine(row, c.width-markWidth-1))+" ")
	}
	for i := 0; selected && i < len(lines); i++ {
		lines[i] = d.theme.Selected.Under(lines[i])
	}
	return lines
}

// gist is a row's summary. Prose is cut to its first line; a command never is.
func gist(row *roster.Row) string {
	summary := paint.Line(row.Summary)
	if row.State == model.StateDone || strings.HasPrefix(summary, "Plan: ") {
		summary, _, _ = strings.Cut(strings.Replace(summary, ": # ", ": ", 1), " ⏎ ")
	}
	return summary
}

func secondLine(row *roster.Row, width int) string {
	if row.Reason != "" {
		return paint.Fit(paint.Line(row.Reason), width)
	}
	topic, mode := row.Topic, row.Mode
	if topic == row.Summary {
		topic = ""
	}
	if mode == "default" {
		mode = ""
	}
	about := cmp.Or(paint.Dotted(cmp.Or(row.Branch, row.Worktree), topic), row.Cwd)
	return paint.Spread(paint.Line(about), paint.Dotted(paint.Line(mode), page.Tokens(row.ContextTokens)), width)
}

// rowTail is the row's age, after anything that qualifies what the row says.
func (d *dashboard) rowTail(row *roster.Row) string {
	age := d.theme.Muted.Paint(d.age(row.Since))
	switch {
	case row.Record != nil:
		return age
	case d.hasUnconfirmed(row):
		return d.theme.Urgent.Paint("unconfirmed")
	case !d.link(row.Host).live:
		return d.theme.Urgent.Paint("stale ") + age
	case row.State == model.StateOrphan:
		return d.theme.Bad.Paint("orphan ") + age
	case row.State == model.StateWorking && d.now.Sub(row.Heard) >= longSilence:
		return d.theme.Urgent.Paint("silent " + d.age(row.Heard))
	case len(row.Requests) > 1:
		return d.theme.Urgent.Paint("+"+strconv.Itoa(len(row.Requests)-1)+" ") + age
	default:
		return age
	}
}

func (d *dashboard) hasUnconfirmed(row *roster.Row) bool {
	for ref, state := range d.answers {
		if state.unconfirmed && ref.host == row.Host && row.Request(ref.id) != nil {
			return true
		}
	}
	return false
}
