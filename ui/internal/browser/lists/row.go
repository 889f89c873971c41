package lists

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const (
	// longSilence is how long a working session may go unheard before its row says so.
	longSilence  = 2 * time.Minute
	maxNameWidth = 32
	// markWidth is that of the selection bar, the state's sign and a space.
	markWidth = 3
	// topicFrom is the least width at which a one-line row has room for its topic.
	topicFrom = 76
)

// columns are the widths that the rows of one frame share.
type columns struct {
	width, name, outcome int
	twoLines             bool
}

// appearance is everything that a row's lines depend on.
type appearance struct {
	row             *rowset.Row
	theme           *paint.Theme
	columns         columns
	selected, live  bool
	qualifier, tail string
}

// painter draws only the rows that differ from the last frame's.
type painter struct {
	env         *screen.Env
	columns     columns
	drawn, last map[appearance][]string
}

func newPainter(env *screen.Env) painter {
	return painter{env: env, drawn: map[appearance][]string{}, last: map[appearance][]string{}}
}

// begin starts a frame that will show these rows.
func (p *painter) begin(rows []*rowset.Row, width, rowHeight int) {
	clear(p.last)
	p.drawn, p.last = p.last, p.drawn
	c := columns{width: width, twoLines: rowHeight == 2}
	for _, row := range rows {
		c.name = max(c.name, paint.Width(page.NameOf(row, p.env.Store.Rows.Qualifier(row)).String()))
		if row.Record != nil {
			c.outcome = max(c.outcome, paint.Width(page.Ending(row.Record.Ending))+2)
		}
	}
	c.outcome = min(c.outcome, width*45/100)
	c.name = min(c.name, (width-c.outcome)*35/100, maxNameWidth)
	p.columns = c
}

func (p *painter) lines(row *rowset.Row, selected bool) []string {
	a := appearance{row, p.env.Theme, p.columns, selected, p.env.Store.Live(row.Machine), p.env.Store.Rows.Qualifier(row), p.tail(row)}
	lines, drawn := p.last[a]
	if !drawn {
		lines = a.draw()
	}
	p.drawn[a] = lines
	return lines
}

// tail is the row's age, after anything that qualifies what the row says.
func (p *painter) tail(row *rowset.Row) string {
	theme := p.env.Theme
	age := theme.Muted.Paint(page.Age(p.env.Loop.Age(row.Since)))
	switch {
	case row.Record != nil:
		return age
	case p.env.Store.Answers.HasUnconfirmed(row):
		return theme.Urgent.Paint("unconfirmed")
	case !p.env.Store.Live(row.Machine):
		return theme.Urgent.Paint("stale ") + age
	case row.State == model.StateOrphan:
		return theme.Bad.Paint("orphan ") + age
	case row.Reason != "" && (row.State == model.StateWorking || row.State == model.StateDone || row.State == model.StateIdle):
		return theme.Urgent.Paint("blocked ") + age
	case row.State == model.StateWorking && p.env.Loop.Now().Sub(row.Heard) >= longSilence:
		return theme.Urgent.Paint("silent " + page.Age(p.env.Loop.Age(row.Heard)))
	case len(row.Requests) > 1:
		return theme.Urgent.Paint("+"+strconv.Itoa(len(row.Requests)-1)+" ") + age
	default:
		return age
	}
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
	left := bar + signInk.Paint(sign) + " "
	if row.Record != nil {
		left += signInk.Paint(paint.Fit(page.Ending(row.Record.Ending), c.outcome-1)) + " "
	}
	left += a.nameCell(nameInk) + "  " + a.caveats() + textInk.Paint(gist(row))
	if topic := paint.Line(row.Topic); !c.twoLines && c.width >= topicFrom && topic != "" && row.Topic != row.Summary {
		left += theme.Muted.Paint(" · " + topic)
	}
	lines := []string{paint.Spread(left, a.tail+" ", c.width)}
	if c.twoLines {
		lines = append(lines, bar+paint.Spaces(markWidth-1)+theme.Muted.Paint(secondLine(row, c.width-markWidth-1))+" ")
	}
	for i := 0; a.selected && i < len(lines); i++ {
		lines[i] = theme.Selected.Under(lines[i])
	}
	return lines
}

// nameCell shortens the title before the parts that tell rows apart.
func (a appearance) nameCell(ink paint.Ink) string {
	const leastPart = 4
	name, width := page.NameOf(a.row, a.qualifier), a.columns.name
	if paint.Width(name.String()) > width {
		name.Machine = paint.Cut(name.Machine, max(width/2, leastPart))
		name.Title = paint.Cut(name.Title, max(width-paint.Width(name.Machine+name.Qualifier), leastPart))
		name.Qualifier = paint.CutStart(name.Qualifier, width-paint.Width(name.Machine+name.Title))
	}
	return paint.Fit(a.theme.Variable.Paint(name.Machine)+ink.Paint(name.Title)+a.theme.Muted.Paint(name.Qualifier), width)
}

// caveats go before the summary, where a long command cannot push them off the row.
func (a appearance) caveats() string {
	var caveats string
	room := a.columns.width / 3
	if unfamiliar := page.Unfamiliar(a.row); unfamiliar != "" {
		caveats = a.theme.Muted.Paint("["+paint.Cut(unfamiliar, room)+"]") + " "
	}
	if request := a.row.Summarised(); request != nil {
		if folder := page.Elsewhere(request.Cwd, a.row.Cwd); folder != "" {
			caveats += a.theme.Urgent.Paint("in "+paint.CutStart(folder, room)) + " "
		}
	}
	return caveats
}

// gist is a row's summary. Prose is cut to its first line; a command never is.
func gist(row *rowset.Row) string {
	summary := paint.Line(row.Summary)
	if row.State == model.StateDone || strings.HasPrefix(summary, "Plan: ") {
		summary, _, _ = strings.Cut(strings.Replace(summary, ": # ", ": ", 1), " ⏎ ")
	}
	return summary
}

func secondLine(row *rowset.Row, width int) string {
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
