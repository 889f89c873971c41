package overview

import (
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// queue lists the messages that the agent is not known to have. Short of room it drops their reasons, and then counts them.
func queue(l page.Layout, messages []model.Message) part {
	sign := l.Muted.Paint("» ")
	var whole, brief []string
	for i, message := range messages {
		line := paint.Cut(sign+l.MessageLabel(message)+l.Muted.Paint(": ")+paint.Line(page.MessageText(message)), l.Width)
		whole, brief = append(whole, line), append(brief, line)
		if nextSaysIt := i+1 < len(messages) && messages[i+1].Reason == message.Reason; message.Reason != "" && !nextSaysIt {
			whole = append(whole, paint.Item("  ", paint.Line(message.Reason), l.Muted, l.Width)...)
		}
	}
	return part{scroll.Lines(whole...), func(n int) []string {
		if n >= len(brief) {
			return brief
		}
		rest := strings.Join(l.MessageCounts(messages[n-1:]), l.Muted.Paint(", "))
		if n > 1 {
			rest = l.Muted.Paint("and ") + rest
		}
		return append(brief[:n-1:n-1], paint.Cut(sign+rest, l.Width))
	}}
}
