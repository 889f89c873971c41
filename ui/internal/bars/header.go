package bars

import (
	"fmt"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const tabGap, narrowGap = "   ", "  "

// header gives up the program's name, then space, words of its status, and then the other views' names, to fit.
// It hands back a remark that it has no room for.
func (b *Bars) header(f *screen.Frame, width int, remark string) (header, leftOut string) {
	status := b.status(whole)
	var label string
	if b.Label != "" {
		label = b.Theme.Badge.Paint(" " + paint.Line(b.Label) + " ")
	}
	line := " " + b.Theme.Key.Paint("agenttui") + " " + label
	tabs := b.tabs(tabGap, true)
	fits := func() bool { return paint.Width(line+strings.Join(tabs, "")+status) < width }
	if !fits() {
		line = label
	}
	if !fits() {
		tabs = b.tabs(narrowGap, true)
	}
	if !fits() {
		status = b.status(brief)
	}
	if !fits() {
		tabs = b.tabs(" ", true)
	}
	if !fits() {
		tabs = b.tabs(narrowGap, false)
	}
	if !fits() {
		tabs = b.tabs(" ", false)
	}
	if !fits() {
		status = b.status(least)
	}
	for i, tab := range tabs {
		f.OnClick(screen.Area{X: paint.Width(line), Width: paint.Width(tab), Height: 1}, func() { b.Stack.Show(i) })
		line += tab
	}
	if wider := remark + "  " + status; remark != "" && paint.Width(line+wider)+len(tabGap) <= width {
		status, remark = wider, ""
	}
	return paint.Spread(line, status, width), remark
}

func (b *Bars) tabs(gap string, named bool) []string {
	var inset string
	if named && gap != " " {
		inset = " "
	}
	tabs := make([]string, len(b.Tabs))
	for i, binding := range b.Tabs {
		tab, ink, current := b.Keys.Key(binding), b.Theme.Muted, b.Stack.Views[i] == b.Stack.Current()
		if current {
			ink = b.Theme.Current
		}
		if named || current {
			tab += " " + binding.Hint
		}
		if count := b.Stack.Views[i].Count(current); count > 0 && (named || !current) {
			tab += fmt.Sprintf("%s(%d)", inset, count)
		}
		tabs[i] = gap + ink.Paint(tab)
	}
	return tabs
}
