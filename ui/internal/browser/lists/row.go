package lists

import (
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
)

// columns are the widths that the rows of one frame share.
type columns struct {
	width, name, outcome int
	twoLines             bool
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
