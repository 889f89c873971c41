package chrome

import (
	"fmt"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// header gives up the program's name, and then the other views' names, to fit.
func (c *Chrome) header(f *screen.Frame, width int) string {
	status := c.connection() + " "
	var label string
	if c.Label != "" {
		label = c.Theme.Badge.Paint(" " + paint.Line(c.Label) + " ")
	}
	line := " " + c.Theme.Key.Paint("agenttui") + " " + label
	tabs := c.tabs(true)
	fits := func() bool { return paint.Width(line+strings.Join(tabs, "")+status) < width }
	if !fits() {
		line = label
	}
	if !fits() {
		tabs = c.tabs(false)
	}
	for i, tab := range tabs {
		f.OnClick(screen.Area{X: paint.Width(line), Width: paint.Width(tab), Height: 1}, func() { c.Stack.Show(i) })
		line += tab
	}
	return paint.Spread(line, status, width)
}

func (c *Chrome) tabs(roomy bool) []string {
	gap, inset := " ", ""
	if roomy {
		gap, inset = "   ", " "
	}
	tabs := make([]string, len(c.Tabs))
	for i, binding := range c.Tabs {
		tab, ink, current := c.Keys.Key(binding), c.Theme.Muted, c.Stack.Views[i] == c.Stack.Current()
		if current {
			ink = c.Theme.Current
		}
		if roomy || current {
			tab += " " + binding.Hint
		}
		if count := c.Stack.Views[i].Count(current); count > 0 && (roomy || !current) {
			tab += fmt.Sprintf("%s(%d)", inset, count)
		}
		tabs[i] = gap + ink.Paint(tab)
	}
	return tabs
}

func (c *Chrome) connection() string {
	switch live, lost, all := c.Store.Count(); {
	case live == all:
		return c.Theme.Good.Paint("●") + c.Theme.Muted.Paint(" connected")
	case lost == 0:
		return c.Theme.Muted.Paint("○ connecting")
	case live == 0:
		return c.Theme.Bad.Paint("○ offline")
	default:
		return c.Theme.Bad.Paint(fmt.Sprintf("○ %d of %d machines", live, all))
	}
}
