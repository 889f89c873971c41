package page

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// MessageCounts paints how many messages are in each state, most urgent first.
func (l Layout) MessageCounts(messages []model.Message) (counts []string) {
	if len(messages) == 0 {
		return nil
	}
	states, byState := []model.MessageState{model.MessageUndelivered, model.MessageUnconfirmed, model.MessageQueued}, map[model.MessageState]int{}
	for _, message := range messages {
		if byState[message.State]++; !slices.Contains(states, message.State) {
			states = append(states, message.State)
		}
	}
	for _, state := range states {
		if count := byState[state]; count > 0 {
			words, ink := l.messageState(state)
			counts = append(counts, ink.Paint(strconv.Itoa(count)+" "+words))
		}
	}
	return counts
}

func (l Layout) messageState(state model.MessageState) (string, paint.Ink) {
	const maxUnknownWidth = 20
	switch state {
	case model.MessageQueued:
		return string(state), l.Accent
	case model.MessageUnconfirmed:
		return string(state), l.Urgent
	case model.MessageUndelivered:
		return string(state), l.Bad
	default:
		return paint.Cut(paint.Line(string(cmp.Or(state, "unknown"))), maxUnknownWidth), l.Muted
	}
}

// MessageLabel paints a message's state, and who sent it unless the user did.
func (l Layout) MessageLabel(message model.Message) string {
	words, ink := l.messageState(message.State)
	if message.Actor == model.ActorScript {
		return ink.Paint(words) + l.Muted.Paint(", from a script")
	}
	return ink.Paint(words)
}

// MessageText returns as much of a message as its row has.
func MessageText(message model.Message) string {
	if message.Partial {
		return message.Text + "…"
	}
	return message.Text
}
