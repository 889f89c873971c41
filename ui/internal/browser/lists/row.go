package lists

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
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

// painter draws only the rows that differ from the last frame's.
type painter struct {
	env         *screen.Env
	marks       *selection.Marks
	columns     columns
	drawn, last map[appearance][]string
}

func newPainter(env *screen.Env, marks *selection.Marks) painter {
	return painter{env: env, marks: marks, drawn: map[appearance][]string{}, last: map[appearance][]string{}}
}

// begin starts a frame that will show these rows.
func (p *painter) begin(rows []*rowset.Row, width, rowHeight int) {
	clear(p.last)
	p.drawn, p.last = p.last, p.drawn
	c := columns{width: width, twoLines: rowHeight == 2}
	for _, row := range rows {
		c.name = max(c.name, paint.Width(lineName(row, p.env.Store.Rows.Qualifier(row)).String()))
		if row.Record != nil {
			c.outcome = max(c.outcome, paint.Width(page.Ending(row.Record.Ending))+2)
		}
	}
	c.outcome = min(c.outcome, width*45/100)
	c.name = min(c.name, (width-c.outcome)*35/100, maxNameWidth)
	p.columns = c
}

func (p *painter) lines(row *rowset.Row, selected bool) []string {
	a := appearance{
		row: row, theme: p.env.Theme, columns: p.columns, selected: selected, live: p.env.Store.Live(row.Machine),
		qualifier: p.env.Store.Rows.Qualifier(row), tick: p.tick(row), tail: p.counts(row) + p.tail(row),
	}
	if fold := row.Fold(); fold != nil {
		a.folded, a.members = len(fold.Rows()), p.members(fold)
	}
	lines, drawn := p.last[a]
	if !drawn {
		lines = a.draw()
	}
	p.drawn[a] = lines
	return lines
}

func lineName(row *rowset.Row, qualifier string) page.Name {
	if fold := row.Fold(); fold != nil {
		return page.NameOfFold(fold)
	}
	return page.NameOf(row, qualifier)
}

// tick says whether a line's rows are marked: all of them, some or none.
func (p *painter) tick(row *rowset.Row) string {
	if p.marks.Count() == 0 {
		return ""
	}
	switch rows, theme := row.OnLine(), p.env.Theme; p.marks.Among(rows) {
	case 0:
		return theme.Muted.Paint(page.Tick(true, false))
	case len(rows):
		return theme.Key.Paint(page.Tick(true, true))
	default:
		return theme.Key.Paint("[-] ")
	}
}

// members names as many of a fold's rows as a line could show.
func (p *painter) members(fold *rowset.Fold) string {
	var names strings.Builder
	for i, member := range fold.Rows() {
		if i > 0 {
			names.WriteString(", ")
		}
		if names.WriteString(page.NameOf(member, "").Title); names.Len() > p.columns.width {
			break
		}
	}
	return names.String()
}

// counts tells of the requests that the summary does not show: those of a fold, or one with a warning.
func (p *painter) counts(row *rowset.Row) string {
	if fold := row.Fold(); fold != nil {
		return p.env.Theme.Urgent.Paint("×"+strconv.Itoa(fold.Requests())) + " "
	}
	if len(row.Requests) > 1 && row.Warned() != nil && !row.Summarised().Warnings.Any() {
		return page.Layout{Theme: p.env.Theme}.WarningSign()
	}
	return ""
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
	case len(row.Requests) > 1 && row.Fold() == nil:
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
	left := bar + a.tick + signInk.Paint(sign) + " "
	if row.Record != nil {
		left += signInk.Paint(paint.Fit(page.Ending(row.Record.Ending), c.outcome-1)) + " "
	}
	left += a.nameCell(nameInk) + "  " + a.caveats() + textInk.Paint(gist(row))
	if !c.twoLines && c.width >= topicFrom {
		left += a.aside()
	}
	lines := []string{paint.Spread(left, a.tail+" ", c.width)}
	if c.twoLines {
		indent := markWidth + paint.Width(a.tick)
		lines = append(lines, bar+paint.Spaces(indent-1)+a.below(c.width-indent-1)+" ")
	}
	for i := 0; a.selected && i < len(lines); i++ {
		lines[i] = theme.Selected.Under(lines[i])
	}
	return lines
}

// aside follows the summary on a wide row of one line.
func (a appearance) aside() string {
	if request := a.row.Summarised(); request != nil && request.Warnings.Any() {
		return a.theme.Bad.Paint(" · " + paint.Line(request.Warnings.List()[0]))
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
		return a.theme.Muted.Paint(secondLine(a.row, width))
	case a.row.Summarised().Warnings.Any():
		return a.theme.Bad.Paint(paint.Fit(paint.Line(a.row.Summarised().Warnings.List()[0]), width))
	default:
		return a.theme.Bad.Paint(paint.Fit("⚠ "+paint.Line(warned.Summary), width))
	}
}

// nameCell shortens the title before the parts that tell rows apart.
func (a appearance) nameCell(ink paint.Ink) string {
	const leastPart = 4
	name, width := lineName(a.row, a.qualifier), a.columns.name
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
