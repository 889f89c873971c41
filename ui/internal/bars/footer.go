package bars

import (
	"cmp"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/help"
	"github.com/agenttui/agenttui/ui/internal/screens/palette"
)

const (
	// maxHints is how many of a screen's keys are shown beside those of the palette and the help.
	maxHints = 5
	// leastHints is how many of them come before the palette's, where there is not room for all.
	leastHints = 3
	hintGap    = "  "
)

// longNotice returns the lines of a notice that is too long to go beside the hints, or nil.
func (b *Bars) longNotice(width, limit int) []string {
	text, tone := b.Notice.Current()
	if _, typing := b.Stack.Top().(screen.FooterEditor); typing || paint.Width(text) <= width/2 {
		return nil
	}
	lines, _ := paint.ParagraphsUpTo(text, width-2, limit)
	for i, line := range lines {
		lines[i] = " " + b.Theme.Ink(tone).Paint(line)
	}
	return lines
}

// footer is the keys that matter now, with any short notice or filter beside them.
func (b *Bars) footer(width int) string {
	if input, typing := b.Stack.Top().(screen.FooterEditor); typing {
		keys := b.hints(width / 2)
		return paint.Spread(input.FooterText(width-paint.Width(keys)-2), keys+" ", width)
	}
	var right string
	if text, tone := b.Notice.Current(); text != "" {
		right = b.Theme.Ink(tone).Paint(text) + b.about(width/2-paint.Width(text)) + " "
	} else if query := b.Store.Rows.Query(); query != "" && !b.Stack.Covered() {
		right = b.Theme.Badge.Paint(" / "+paint.Cut(paint.Line(query), width/4)+" ") + " "
	}
	return paint.Spread(b.hints(width-paint.Width(right)-1), right, width)
}

// about is what the notice is about, if enough of it fits to be of use.
func (b *Bars) about(room int) string {
	const least = 16
	if b.Notice.About() == "" || room < least {
		return ""
	}
	return b.Theme.Muted.Paint(paint.Cut(" · "+b.Notice.About(), room))
}

// hints joins the keys for the footer. A dialog has no palette, so it shows all of its own that fit.
func (b *Bars) hints(width int) string {
	top := b.Stack.Top()
	chooser, chooses := top.(screen.HintChooser)
	if !chooses {
		return " " + strings.Join(fitting(b.painted(top.Actions()), width-1), hintGap)
	}
	hints := b.painted(chosen(chooser.Hints(), b.Stack.ActionsOn(top)))
	hints = hints[:min(len(hints), maxHints)]
	ways := b.painted([]screen.Action{{Binding: palette.Binding}, {Binding: help.Binding}})
	roomBeside := func(ways []string) int { return width - 1 - paint.Width(hintGap+strings.Join(ways, hintGap)) }
	if len(ways) > 1 && len(fitting(hints, roomBeside(ways))) < min(len(hints), leastHints) {
		ways = ways[1:] // the help names the palette's key
	}
	return " " + strings.Join(append(fitting(hints, roomBeside(ways)), ways...), hintGap)
}

// chosen returns the actions of some bindings, without those that are off.
func chosen(bindings []keymap.Binding, all []screen.Action) []screen.Action {
	actions := make([]screen.Action, 0, len(bindings))
	for _, binding := range bindings {
		if action, found := screen.ByName(all, binding.Name); binding.Name != "" && found && action.Off == "" {
			actions = append(actions, action)
		}
	}
	return actions
}

// painted returns the hint of each action that has both words and a key.
func (b *Bars) painted(actions []screen.Action) (hints []string) {
	for i := range actions {
		if key := cmp.Or(actions[i].KeyHint, b.Keys.Key(actions[i].Binding)); key != "" && actions[i].Hint != "" {
			hints = append(hints, b.Theme.Hint(key, actions[i].Hint))
		}
	}
	return hints
}

// fitting returns the hints that fit side by side, and passes over any that is too long for the room left.
func fitting(hints []string, room int) (fit []string) {
	for _, hint := range hints {
		if width := paint.Width(hint); width <= room {
			fit, room = append(fit, hint), room-width-len(hintGap)
		}
	}
	return fit
}
