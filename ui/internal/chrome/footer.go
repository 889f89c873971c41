package chrome

import (
	"cmp"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/help"
	"github.com/agenttui/agenttui/ui/internal/screens/palette"
)

// longNotice returns the lines of a notice that is too long to go beside the hints, or nil.
func (c *Chrome) longNotice(width, limit int) []string {
	text, tone := c.Notice.Current()
	if _, typing := c.Stack.Top().(screen.FooterTypist); typing || paint.Width(text) <= width/2 {
		return nil
	}
	lines, _ := paint.ParagraphsUpTo(text, width-2, limit)
	for i, line := range lines {
		lines[i] = " " + c.Theme.Ink(tone).Paint(line)
	}
	return lines
}

// footer is the keys that work now, with any short notice or filter beside them.
func (c *Chrome) footer(width int) string {
	if typist, typing := c.Stack.Top().(screen.FooterTypist); typing {
		keys := c.hints(width / 2)
		return paint.Spread(typist.FooterInput(width-paint.Width(keys)-2), keys+" ", width)
	}
	var right string
	if text, tone := c.Notice.Current(); text != "" {
		right = c.Theme.Ink(tone).Paint(text) + " "
	} else if query := c.Store.Rows.Query(); query != "" {
		right = c.Theme.Badge.Paint(" / "+paint.Cut(paint.Line(query), width/4)+" ") + " "
	}
	return paint.Spread(c.hints(width-paint.Width(right)-1), right, width)
}

// hints joins those of the top screen's hints that fit. Where the help can be opened, they end with that.
func (c *Chrome) hints(width int) string {
	top := c.Stack.Top()
	actions := top.Actions()
	var last string
	if _, modal := top.(screen.Modal); !modal {
		last = c.Hint(help.Binding)
	}
	shown := make([]string, 0, 16)
	room := width - 1 - paint.Width(last)
	add := func(action *screen.Action) {
		key := cmp.Or(action.KeyHint, c.Keys.Key(action.Binding))
		if need := paint.Width(key) + len(action.Hint) + 3; key != "" && action.Hint != "" && need <= room {
			shown, room = append(shown, c.Theme.Hint(key, action.Hint)), room-need
		}
	}
	if offerer, chooses := top.(screen.Offerer); chooses {
		for _, name := range append(offerer.Offers(), palette.Binding.Name) {
			action, found := screen.ByName(actions, name)
			if !found {
				action, found = screen.ByName(c.Stack.Shared, name)
			}
			if found && action.Off == "" {
				add(&action)
			}
		}
	} else {
		for i := range actions {
			add(&actions[i])
		}
	}
	return " " + strings.Join(append(shown, last), "  ")
}
