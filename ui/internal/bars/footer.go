package bars

import (
	"cmp"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/help"
	"github.com/agenttui/agenttui/ui/internal/screens/palette"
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

// footer is the keys that work now, with any short notice or filter beside them.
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

// hints joins those of the top screen's hints that fit. Where the help can be opened, they end with that.
func (b *Bars) hints(width int) string {
	top := b.Stack.Top()
	actions := top.Actions()
	var last string
	if _, modal := top.(screen.Modal); !modal {
		last = b.Hint(help.Binding)
	}
	shown := make([]string, 0, 16)
	room := width - 1 - paint.Width(last)
	add := func(action *screen.Action) {
		key := cmp.Or(action.KeyHint, b.Keys.Key(action.Binding))
		if need := paint.Width(key) + len(action.Hint) + 3; key != "" && action.Hint != "" && need <= room {
			shown, room = append(shown, b.Theme.Hint(key, action.Hint)), room-need
		}
	}
	if chooser, chooses := top.(screen.HintChooser); chooses {
		actions = b.Stack.WithShared(actions)
		for _, name := range append(chooser.Hints(), palette.Binding.Name) {
			if action, found := screen.ByName(actions, name); found && action.Off == "" {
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
