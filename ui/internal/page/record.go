package page

import (
	"cmp"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Ending puts an outcome in words. Only what a person did says "you".
func Ending(ending model.Ending) string {
	words := paint.Line(strings.ReplaceAll(string(ending.Outcome), "_", " "))
	if ending.EditedCommand != "" {
		words += " as edited"
	}
	switch {
	case ending.Outcome == model.Blocked:
		return words + " by auto mode"
	case ending.Outcome == model.Undelivered:
		return "message undelivered"
	case !ending.Outcome.IsDecision() && !ending.Outcome.IsSteering():
		return words
	case ending.Actor == model.ActorUser:
		return words + " by you"
	default:
		return words + " by " + paint.Line(string(ending.Actor))
	}
}

// EndingMark sets a person's denial apart from every other ending.
func EndingMark(ending model.Ending) (sign string, tone paint.Tone) {
	switch {
	case ending.Outcome == model.Approved:
		return "✓", paint.ToneGood
	case ending.Outcome == model.Denied && ending.Actor == model.ActorUser:
		return "✗", paint.ToneBad
	case ending.Outcome == model.Denied, ending.Outcome == model.Undelivered:
		return "!", paint.ToneUrgent
	case ending.Outcome == model.Blocked:
		return blockedSign, paint.ToneUrgent
	default:
		return "○", paint.ToneMuted
	}
}

var causes = map[model.Outcome]string{
	model.AnsweredElsewhere: "It was answered in the agent's pane, or by its host.",
	model.Withdrawn:         "Nobody decided: the agent stopped asking.",
	model.HandedBack:        "Nobody decided here: it was left to the agent's permission prompt.",
	model.Quarantined:       "Nobody decided: its session was quarantined.",
	model.Expired:           "Nobody decided: its time ran out.",
	model.TransportLost:     "Nobody decided: the connection to the agent was lost.",
	model.Orphaned:          "Nobody decided: the agent died.",
	model.Blocked:           "Nobody was asked: the agent's own auto mode blocked the call.",
	model.Interrupted:       "The key that ends a turn was pressed in the agent's pane.",
	model.Ended:             "The agent's process was told to exit.",
	model.Undelivered:       "The agent is not known to have this message.",
}

// Steered lays out what a record of steering was about: a message as it was written, or what the session was doing.
func (l Layout) Steered(content model.Content) scroll.Text {
	return l.Item("", cmp.Or(content.Text, content.Subject), "")
}

// Record lays out how a request ended, or how a session was steered.
func (l Layout) Record(record *model.Record) []string {
	var delivery, stopped string
	if record.Delivered {
		delivery = "delivered to the agent"
	} else if record.Outcome.IsDecision() {
		delivery = "not confirmed"
	}
	if record.Stop {
		stopped = "told to stop"
	}
	by, id := "By", "Request"
	if record.Outcome.IsSteering() {
		id = "Record"
	}
	if record.Outcome == model.Undelivered {
		by = "From"
	}
	facts := []fact{
		{"Time", record.Time.Local().Format(time.DateTime)},
		{by, paint.Line(paint.Dotted(string(record.Actor), string(record.Via)))},
		{"Device", paint.Line(record.Device)},
		{"Rule", l.Text(record.Rule)},
		{"Reason", l.Text(record.Reason)},
		{"Edited to", l.Text(record.EditedCommand)},
		{"Turn", stopped},
	}
	for _, choice := range record.Choices {
		facts = append(facts, fact{"Answer", l.Text(strings.Join(choice, ", "))})
	}
	for _, grant := range record.Granted {
		facts = append(facts, fact{"Granted", paint.Dotted(l.Text(grant.Allows), l.Text(grant.Stored))})
	}
	facts = append(facts,
		fact{"Delivery", delivery},
		fact{"Host", paint.Line(string(record.Host))},
		fact{"Project", paint.Line(record.Project)},
		fact{"Folder", paint.Line(record.Cwd)},
		fact{"Branch", paint.Line(record.Branch)},
		fact{"Session", paint.Line(string(record.Session))},
		fact{"Subagent", paint.Line(record.Subagent)},
		fact{id, paint.Line(paint.Dotted(string(record.Request), string(record.Route)))},
	)
	var correction []string
	if record.Correction != "" {
		correction = l.Warning(record.Correction)
	}
	cause := causes[record.Outcome]
	switch {
	case record.EditedCommand != "":
		cause = "The edited command was approved in place of the agent's own, which is below."
	case record.Outcome == model.Withdrawn && record.Via != "":
		cause = "Nobody decided: its session was ended."
	}
	return append(l.Prose(cause, l.Muted), l.Blocks(correction, l.facts(facts...))...)
}
