package rules

import (
	"fmt"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const (
	actionWidth = len("allow ")
	// leastMatches keeps the columns of short rules from moving as the list scrolls.
	leastMatches = 24
	// roomyFrom is the least width at which a line has its scope and its last use.
	roomyFrom = 56
)

// table draws entries in columns that suit those in view.
type table struct {
	env                     *screen.Env
	width, machine, matches int
}

func newTable(env *screen.Env, all []entry, shown []int, width int) table {
	t := table{env: env, width: width, matches: leastMatches}
	for _, i := range shown {
		t.machine = max(t.machine, paint.Width(paint.Line(all[i].machine)))
		t.matches = max(t.matches, paint.Width(paint.Line(all[i].Matches())))
	}
	t.machine, t.matches = min(t.machine, width/6), min(t.matches, width*2/5)
	return t
}

func (t table) line(e *entry, selected bool) string {
	theme, bar := t.env.Theme, " "
	if selected {
		bar = theme.Accent.Paint("▌")
	}
	left := bar + page.RuleInk(theme, e.Action).Paint(paint.Fit(paint.Line(string(e.Action)), actionWidth))
	if t.machine > 0 {
		left += theme.Variable.Paint(paint.Fit(paint.Line(e.machine), t.machine)) + " "
	}
	matches := theme.Strong.Paint(paint.Line(e.Matches()))
	if e.Note != "" {
		matches = theme.Urgent.Paint("⚠ ") + matches
	}
	use := t.use(e) + " "
	if t.width < roomyFrom {
		left += matches
	} else {
		left += paint.Fit(matches, t.matches) + "  "
		left += t.about(e, t.width-paint.Width(left+use)-1)
	}
	line := paint.Spread(left, use, t.width)
	if selected {
		return theme.Selected.Under(line)
	}
	return line
}

// about is the scope, of which a folder's end says most, and then any note. The note wins if only one fits.
func (t table) about(e *entry, width int) string {
	theme, scope := t.env.Theme, page.RuleScope(e.Rule)
	note := theme.Urgent.Paint(paint.Line(e.Note))
	if note != "" && paint.Width(paint.Dotted(scope, note)) > width {
		return note
	}
	if over := paint.Width(scope) - width; over > 0 && e.In != "" {
		short, folder := e.Rule, paint.Line(e.In)
		short.In = paint.CutStart(folder, max(paint.Width(folder)-over, width/2))
		scope = page.RuleScope(short)
	}
	return paint.Dotted(theme.Muted.Paint(scope), note)
}

// use is a rule's hits and its last use, or what a suggestion would have saved.
func (t table) use(e *entry) string {
	muted := t.env.Theme.Muted
	switch {
	case e.suggested && e.saves == 0:
		return ""
	case len(e.with) > 0:
		return fmt.Sprintf("%s%d%s", muted.Paint("saves "), e.saves, muted.Paint(paint.Cut(" with "+e.partners(), t.width/4)))
	case e.suggested:
		return fmt.Sprintf("%s%d", muted.Paint("saves "), e.saves)
	case e.Hits == 0:
		return muted.Paint("no hits")
	case t.width < roomyFrom:
		return page.Count(e.Hits, "hit")
	default:
		return page.Count(e.Hits, "hit") + muted.Paint(fmt.Sprintf("%5s ago", page.Age(t.env.Loop.Age(e.LastUsed))))
	}
}
