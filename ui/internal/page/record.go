package page

import (
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// Ending puts an outcome in words. Only a person's own decision says "you".
func Ending(ending model.Ending) string {
	words := paint.Line(strings.ReplaceAll(string(ending.Outcome), "_", " "))
	if ending.EditedCommand != "" {
		words += " as edited"
	}
	switch {
	case ending.Outcome == model.Blocked:
		return words + " by auto mode"
	case !ending.Outcome.IsDecision():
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
	case ending.Outcome == model.Denied:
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
}

// Record lays out how a request ended.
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
	facts := []fact{
		{"Time", record.Time.Local().Format(time.DateTime)},
		{"By", paint.Line(paint.Dotted(string(record.Actor), string(record.Via)))},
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
		fact{"Folder", paint.Line(record.Cwd)},
		fact{"Branch", paint.Line(record.Branch)},
		fact{"Session", paint.Line(string(record.Session))},
		fact{"Subagent", paint.Line(record.Subagent)},
		fact{"Request", paint.Line(paint.Dotted(string(record.Request), string(record.Route)))},
	)
	var correction []string
	if record.Correction != "" {
		correction = l.Warning(record.Correction)
	}
	cause := causes[record.Outcome]
	if record.EditedCommand != "" {
		cause = "The edited command was approved in place of the agent's own, which is below."
	}
	return append(l.Prose(cause, l.Muted), l.Blocks(correction, l.facts(facts...))...)
}
