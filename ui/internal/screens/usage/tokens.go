package usage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const (
	figureWidth = 9
	// modelFrom is the least width with room for the model, and allFiguresFrom for more figures than input and output.
	modelFrom, allFiguresFrom = 44, 72
)

// spender is a session, or several, and what they have used.
type spender struct {
	name string
	model.Usage
}

func (s *spender) add(used model.Usage) {
	s.InputTokens += used.InputTokens
	s.CachedTokens += used.CachedTokens
	s.OutputTokens += used.OutputTokens
	s.CostUSD += used.CostUSD
}

func mostFirst(a, b spender) int {
	return cmp.Or(cmp.Compare(b.InputTokens+b.OutputTokens, a.InputTokens+a.OutputTokens), cmp.Compare(a.name, b.name))
}

// sessionsOf returns the sessions that have reported their usage, and counts those that have not.
func sessionsOf(env *screen.Env) (sessions []spender, silent int) {
	for _, section := range [...]model.Section{model.SectionAttention, rowset.Other, model.SectionWorking, model.SectionIdle, rowset.Muted, model.SectionQuarantine} {
		for _, line := range env.Store.Rows.Shown(section) {
			for _, row := range line.OnLine() {
				if row.Usage != nil {
					sessions = append(sessions, spender{env.Store.Name(row), *row.Usage})
				} else if !row.Refused {
					silent++
				}
			}
		}
	}
	slices.SortFunc(sessions, mostFirst)
	return sessions, silent
}

// totals returns the sum of all the sessions, and then that of each model if there are several.
func totals(sessions []spender) []spender {
	all, byModel := spender{name: "Total"}, map[string]spender{}
	for _, session := range sessions {
		all.add(session.Usage)
		sum := byModel[session.Model]
		sum.Model = cmp.Or(session.Model, "unknown")
		sum.add(session.Usage)
		byModel[session.Model] = sum
	}
	if len(byModel) < 2 {
		return []spender{all}
	}
	return append([]spender{all}, slices.SortedFunc(maps.Values(byModel), func(a, b spender) int {
		return cmp.Or(mostFirst(a, b), cmp.Compare(a.Model, b.Model))
	})...)
}

func tokenLines(env *screen.Env, layout page.Layout) []string {
	sessions, silent := sessionsOf(env)
	var notes []string
	if env.Store.Rows.Query() != "" {
		notes = append(notes, "Only the sessions that match the filter are counted.")
	}
	if len(sessions) == 0 {
		notes = append(notes, "No session has reported its tokens. Claude Code and Codex do after their first reply.")
		return append([]string{layout.Strong.Paint("Tokens")}, layout.Prose(strings.Join(notes, " "), layout.Muted)...)
	}
	if silent > 0 {
		notes = append(notes, "Left out, with nothing reported: "+page.Count(silent, "session")+".")
	}
	sums := totals(sessions)
	t := newTable(layout, sessions, sums[0].CostUSD > 0)
	head := []string{t.heading(), t.line(sums[0], layout.Strong)}
	for _, sum := range sums[1:] {
		if t.modelWidth > 0 {
			head = append(head, t.line(sum, layout.Muted))
		}
	}
	lines := make([]string, len(sessions))
	for i, session := range sessions {
		lines[i] = t.line(session, "")
	}
	return append(head, layout.Blocks(lines, layout.Prose(strings.Join(notes, " "), layout.Muted))...)
}

// table lines up the spenders' figures.
type table struct {
	page.Layout
	nameWidth, modelWidth int
	withCached, withCost  bool
}

func newTable(layout page.Layout, sessions []spender, hasCost bool) table {
	wide := layout.Width >= allFiguresFrom
	t := table{Layout: layout, nameWidth: len("Tokens"), withCached: wide, withCost: wide && hasCost}
	for _, session := range sessions {
		t.nameWidth = max(t.nameWidth, paint.Width(session.name))
		t.modelWidth = max(t.modelWidth, len("Model"), paint.Width(paint.Line(session.Model)))
	}
	room := layout.Width - len(t.figures("", "", "", "")) - 2
	if layout.Width < modelFrom {
		t.modelWidth = 0
	}
	t.nameWidth = min(t.nameWidth, max(room/2, room-t.modelWidth))
	t.modelWidth = min(t.modelWidth, room-t.nameWidth)
	return t
}

func (t table) heading() string {
	return t.Strong.Paint(paint.Fit("Tokens", t.nameWidth)) + "  " +
		t.Muted.Paint(paint.Fit("Model", t.modelWidth)+t.figures("Input", "Cached", "Output", "Cost"))
}

func (t table) line(s spender, ink paint.Ink) string {
	var cached, cost string
	if s.CachedTokens > 0 && s.InputTokens > 0 {
		cached = fmt.Sprintf("%d%%", 100*s.CachedTokens/s.InputTokens)
	}
	if s.CostUSD > 0 {
		cost = fmt.Sprintf("$%.2f", s.CostUSD)
	}
	return ink.Paint(paint.Fit(s.name, t.nameWidth)) + "  " + t.Muted.Paint(paint.Fit(paint.Line(s.Model), t.modelWidth)) +
		ink.Paint(t.figures(page.Tokens(s.InputTokens), cached, page.Tokens(s.OutputTokens), cost))
}

func (t table) figures(input, cached, output, cost string) string {
	cell := func(figure string, shown bool) string {
		if !shown {
			return ""
		}
		return fmt.Sprintf("%*s", figureWidth, figure)
	}
	return cell(input, true) + cell(cached, t.withCached) + cell(output, true) + cell(cost, t.withCost)
}
