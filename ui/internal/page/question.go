package page

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

func (l Layout) questions(questions []model.Question) scroll.Text {
	var text scroll.Text
	for i, question := range questions {
		if i > 0 && !l.Dense {
			text = append(text, scroll.Lines("")...)
		}
		text = append(text, l.Item("", question.Text, l.Strong)...)
		for j, option := range question.Options {
			text = append(text, l.Option(l.Muted.Paint(Digit(j)+Tick(question.Multiple, false)), option)...)
		}
	}
	return text
}

// Digit is what goes before the option at an index: the key that picks it once the choices are open. Only the first nine have one.
func Digit(index int) string {
	if index >= 9 {
		return "  "
	}
	return strconv.Itoa(index+1) + " "
}

// Tick is the box before an option, of which one or several may be chosen.
func Tick(several, chosen bool) string {
	switch {
	case several && chosen:
		return "[x] "
	case several:
		return "[ ] "
	case chosen:
		return "● "
	default:
		return "○ "
	}
}

// Option lays out one choice beside a painted mark.
func (l Layout) Option(mark string, option model.Option) scroll.Text {
	if len(option.Label)+len(option.Description) < shortBytes {
		line := mark + l.Text(option.Label) + "  " + l.Muted.Paint(l.Text(option.Description))
		if paint.Width(line) <= l.Width && !strings.Contains(line, "\n") {
			return scroll.Lines(line)
		}
	}
	return append(l.Item(mark, cmp.Or(option.Label, " "), ""), l.Item(paint.Spaces(paint.Width(mark)), option.Description, l.Muted)...)
}
