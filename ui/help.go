package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

const helpColumnWidth = 38

// helpPage is the key table, over everything else.
type helpPage struct {
	open   bool
	scroll int
}

// pressInHelp lets keys scroll. Any other key only closes the help.
func (d *dashboard) pressInHelp(key tea.KeyMsg, name keymap.Action) {
	step, moves := d.movement(name)
	if !moves {
		step = func() { d.help.open = false }
	}
	d.perform(key, local(keyguard.Free, step))
}

func (d *dashboard) helpBox(room area) []string {
	width, inner := room.width-paint.BoxMargin, room.height-2
	columns := min(max(width/helpColumnWidth, 1), 2)
	var lines []string
	for i := 0; i < len(d.keys.Groups); i += columns {
		var band []string
		for column, group := range d.keys.Groups[i:min(i+columns, len(d.keys.Groups))] {
			for y, line := range d.helpGroup(group, width/columns) {
				if y == len(band) {
					band = append(band, "")
				}
				band[y] = paint.Fit(band[y], column*min(width/columns, 2*helpColumnWidth)) + line
			}
		}
		lines = append(append(lines, band...), "")
	}
	lines = append(lines, paint.Paragraphs("! approval   ? question   ≡ plan   › waits in its pane   ✗ failed   † orphan   ✓ done   ● working   ○ idle", d.theme.Muted, width)...)

	d.help.scroll, d.drawn.pageLines = max(min(d.help.scroll, len(lines)-inner), 0), inner
	box := paint.Box{
		Title: d.theme.Strong.Paint("Keys"), Ink: d.theme.Accent, Width: room.width,
		Note: d.theme.Muted.Paint(moreNote(d.help.scroll, len(lines)-d.help.scroll-inner)),
	}
	return box.Around(lines[d.help.scroll:], room.height)
}

// helpGroup lists every key of an action where there is room, and else the first.
func (d *dashboard) helpGroup(group keymap.Group, width int) []string {
	const roomyFrom = 50
	keys, keyWidth := make([]string, len(group.Bindings)), 0
	for i, binding := range group.Bindings {
		if keys[i] = d.keys.Key(binding.Action); width >= roomyFrom {
			keys[i] = strings.Join(binding.Keys, " ")
		}
		keyWidth = min(max(keyWidth, paint.Width(keys[i])+2), width/2)
	}
	lines := []string{d.theme.Strong.Paint(group.Title)}
	for i, binding := range group.Bindings {
		lines = append(lines, paint.Item(d.theme.Key.Paint(paint.Fit(keys[i], keyWidth)), binding.Help, "", width-1)...)
	}
	return lines
}
