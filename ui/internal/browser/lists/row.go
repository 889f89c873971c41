package lists

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/roster"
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

// look is everything that a row's lines depend on.
type look struct {
	row             *roster.Row
	theme           *paint.Theme
	columns         columns
	selected, live  bool
	qualifier, tail string
}

// painter draws only the rows that differ from the last frame's.
type painter struct {
	env         *screen.Env
	columns     columns
	drawn, last map[look][]string
}

func newPainter(env *screen.Env) painter {
	return painter{env: env, drawn: map[look][]string{}, last: map[look][]string{}}
}

// begin starts a frame that will show these rows.
func (p *painter) begin(rows []*roster.Row, width, rowHeight int) {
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

func (p *painter) lines(row *roster.Row, selected bool) []string {
	l := look{row, p.env.Theme, p.columns, selected, p.env.Store.Live(row.Host), p.env.Store.Rows.Qualifier(row), p.tail(row)}
	lines, drawn := p.last[l]
	if !drawn {
		lines = l.draw()
	}
	p.drawn[l] = lines
	return lines
}

// tail is the row's age, after anything that qualifies what the row says.
func (p *painter) tail(row *roster.Row) string {
	theme := p.env.Theme
	age := theme.Muted.Paint(page.Age(p.env.Loop.Age(row.Since)))
	switch {
	case row.Record != nil:
		return age
	case p.env.Store.Answers.HasUnconfirmed(row):
		return theme.Urgent.Paint("unconfirmed")
	case !p.env.Store.Live(row.Host):
		return theme.Urgent.Paint("stale ") + age
	case row.State == model.StateOrphan:
		return theme.Bad.Paint("orphan ") + age
	case row.State == model.StateWorking && p.env.Loop.Now().Sub(row.Heard) >= longSilence:
		return theme.Urgent.Paint("silent " + page.Age(p.env.Loop.Age(row.Heard)))
	case len(row.Requests) > 1:
		return theme.Urgent.Paint("+"+strconv.Itoa(len(row.Requests)-1)+" ") + age
	default:
		return age
	}
}

func (l look) draw() []string {
	row, theme, c := l.row, l.theme, l.columns
	bar, nameInk, textInk := " ", theme.Strong, paint.Ink("")
	if l.selected {
		bar = theme.Accent.Paint("▌")
	}
	sign, signInk := page.Mark(theme, row)
	if !l.live {
		signInk, nameInk, textInk = theme.Muted, theme.Muted, theme.Muted
	}
	left := bar + signInk.Paint(sign) + " "
	if row.Record != nil {
		left += signInk.Paint(paint.Fit(page.Ending(row.Record.Ending), c.outcome-1)) + " "
	}
	left += l.nameCell(nameInk) + "  " + l.caveats() + textInk.Paint(gist(row))
	if topic := paint.Line(row.Topic); !c.twoLines && c.width >= topicFrom && topic != "" && row.Topic != row.Summary {
		left += theme.Muted.Paint(" · " + topic)
	}
	lines := []string{paint.Spread(left, l.tail+" ", c.width)}
	if c.twoLines {
		lines = append(lines, bar+paint.Spaces(markWidth-1)+theme.Muted.Paint(secondLine(row, c.width-markWidth-1))+" ")
	}
	for i := 0; l.selected && i < len(lines); i++ {
		lines[i] = theme.Selected.Under(lines[i])
	}
	return lines
}

// nameCell shortens the title before the parts that tell rows apart.
func (l look) nameCell(ink paint.Ink) string {
	const leastPart = 4
	name, width := page.NameOf(l.row, l.qualifier), l.columns.name
	if paint.Width(name.String()) > width {
		name.Host = paint.Cut(name.Host, max(width/2, leastPart))
		name.Title = paint.Cut(name.Title, max(width-paint.Width(name.Host+name.Qualifier), leastPart))
		name.Qualifier = paint.CutStart(name.Qualifier, width-paint.Width(name.Host+name.Title))
	}
	return paint.Fit(l.theme.Variable.Paint(name.Host)+ink.Paint(name.Title)+l.theme.Muted.Paint(name.Qualifier), width)
}

// caveats go before the summary, where a long command cannot push them off the row.
func (l look) caveats() string {
	var caveats string
	room := l.columns.width / 3
	if unfamiliar := page.Unfamiliar(l.row); unfamiliar != "" {
		caveats = l.theme.Muted.Paint("["+paint.Cut(unfamiliar, room)+"]") + " "
	}
	if request := l.row.Summarised(); request != nil {
		if folder := page.Elsewhere(request.Cwd, l.row.Cwd); folder != "" {
			caveats += l.theme.Urgent.Paint("in "+paint.CutStart(folder, room)) + " "
		}
	}
	return caveats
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
