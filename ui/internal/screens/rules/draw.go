package rules

import (
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/makerule"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	// sideBySideFrom is the least width at which the detail goes beside the lists.
	sideBySideFrom = 140
	// detailFrom is the least height at which there is a detail beneath them.
	detailFrom = 10
	// bothFrom is the least height at which both lists show, and not only the one with the cursor.
	bothFrom = 8
)

func (v *view) View(f *screen.Frame, room screen.Area) []string {
	v.visible = 0
	switch _, found := v.entries.selected(); {
	case !found || room.Height < detailFrom:
		return v.lists(f, room, true)
	case room.Width >= sideBySideFrom:
		left, right := room.SplitAcross(room.Width * 60 / 100)
		return screen.Beside(v.lists(f, left, true), v.detailBox(f, right))
	default:
		upper, _ := room.Split(room.Height * 65 / 100)
		lines := v.lists(f, upper, false)
		_, lower := room.Split(len(lines))
		return append(lines, v.detailBox(f, lower)...)
	}
}

// lists draws the rules and the suggestions. With fill they take all of room, and otherwise only what they need of it.
func (v *view) lists(f *screen.Frame, room screen.Area, fill bool) []string {
	rules, suggested := v.entries.all[:v.entries.rules], v.entries.all[v.entries.rules:]
	remarks := v.remarks(v.env.Layout(room))
	first, second := max(len(remarks)+len(rules), 1)+2, 0
	if len(suggested) > 0 {
		second = len(suggested) + 2
	}
	switch {
	case room.Height >= bothFrom:
		second = min(second, max(room.Height-first, room.Height*2/5))
	case v.entries.at >= len(rules) && second > 0:
		second = room.Height
	default:
		second = 0
	}
	if first = min(first, room.Height-second); fill {
		first = room.Height - second
	}
	upper, lower := room.Split(first)
	lower.Height = second
	if len(rules) > 0 {
		remarks = remarks[:min(len(remarks), max(first-2, 0)/2)]
	}
	return slices.Concat(
		v.box(f, upper, section{title: "Rules", place: &v.ruleList, entries: rules, remarks: remarks, note: v.filterNote()}),
		v.box(f, lower, section{title: "Suggested", place: &v.suggestedList, entries: suggested, first: len(rules)}),
	)
}

func (v *view) filterNote() string {
	if v.entries.filteredOut == 0 {
		return ""
	}
	return fmt.Sprintf("%d filtered out", v.entries.filteredOut)
}

// section is one of the two lists.
type section struct {
	title, note string
	place       *list.List
	// remarks are painted lines that go before the entries.
	remarks []string
	entries []entry
	// first is the index of its first entry among all.
	first int
}

func (v *view) box(f *screen.Frame, room screen.Area, s section) []string {
	theme, at := v.env.Theme, v.entries.at-s.first
	box := paint.Box{Title: theme.Strong.Paint(fmt.Sprintf("%s (%d)", s.title, len(s.entries))), Ink: theme.Border, Width: room.Width}
	if s.place.At = max(min(at, len(s.entries)-1), 0); s.place.At == at && len(s.entries) > 0 {
		box.Ink = theme.Accent
	}
	var lines []string
	for _, remark := range s.remarks {
		lines = append(lines, " "+paint.Fit(remark, room.Width-paint.BoxMargin)+" ")
	}
	indexes := make([]int, len(s.entries))
	for i := range indexes {
		indexes[i] = s.first + i
	}
	shown, hidden := list.Window(s.place, indexes, max(room.Height-2-len(lines), 0))
	table := newTable(v.env, v.entries.all, shown, room.Width-2)
	for _, i := range shown {
		f.OnClick(screen.Area{X: room.X, Y: room.Y + 1 + len(lines), Width: room.Width, Height: 1}, func() { v.move(i - v.entries.at) })
		lines = append(lines, table.line(&v.entries.all[i], i == v.entries.at))
	}
	if v.visible += len(shown); !v.underDialog {
		f.OnWheel(room, v.move)
	}
	box.Note = theme.Muted.Paint(paint.Dotted(hidden, s.note))
	return box.Tight(lines, room.Height)
}

// remarks says what is wrong with each machine's rules, or else how to begin if there are none.
func (v *view) remarks(layout page.Layout) (lines []string) {
	rules, reading := v.env.Store.Rules, false
	for _, machine := range rules.All() {
		switch why := rules.WhyUnknown(machine.Machine); {
		case why != "":
			lines = append(lines, layout.Prose(why, layout.Muted)...)
		case machine.Err != nil:
			lines = append(lines, layout.Warning("Cannot read the rules"+page.On(machine.Machine)+": "+machine.Err.Error())...)
		case machine.Mistake != "":
			lines = append(lines, layout.Warning("No rule"+page.On(machine.Machine)+" decides anything until the file is mended:\n"+machine.Mistake)...)
		case machine.SuggestErr != nil:
			lines = append(lines, layout.Prose("No suggestions"+page.On(machine.Machine)+": "+machine.SuggestErr.Error(), layout.Muted)...)
		case !machine.Read:
			reading = true
		}
	}
	switch {
	case v.entries.rules > 0, len(lines) > 0 && len(v.entries.all) == 0:
		return lines
	case reading:
		return append(lines, layout.Muted.Paint("Reading…"))
	case v.entries.query != "":
		return append(lines, layout.Prose("No rule matches the filter. Press "+v.env.Keys.ToPress(screen.Back)+" to clear it.", layout.Muted)...)
	default:
		return slices.Concat(lines, layout.Prose("No rules yet, so every request comes to you", layout.Strong), layout.Prose(
			"Press "+v.env.Keys.ToPress(add)+" to see what a suggestion would do, and enter to save it. "+
				"Or press "+v.env.Keys.ToPress(makerule.Binding)+" on a request that you are tired of.", layout.Muted))
	}
}

func (v *view) detailBox(f *screen.Frame, room screen.Area) []string {
	at, _ := v.entries.selected()
	theme, title := v.env.Theme, "Rule "+paint.Line(string(at.ID))
	if at.suggested {
		title = "Suggestion"
	}
	f.OnWheel(room, func(steps int) { v.detail.Scroll(steps * screen.WheelLines) })
	window := v.detail.Show(scroll.Lines(describe(v.env, v.env.Layout(room), &at)...), max(room.Height-2, 0))
	box := paint.Box{Title: theme.Strong.Paint(title + page.On(at.machine)), Note: theme.Muted.Paint(window.Note()), Ink: theme.Border, Width: room.Width}
	return box.Around(window.Lines, room.Height)
}
