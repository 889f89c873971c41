package alert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

const (
	nameLength   = 40
	reasonLength = 160
	// namedInBurst is how many sessions a merged alert names.
	namedInBurst = 4
)

// message is an alert, with the row that it is most urgently about.
type message struct {
	model.Alert
	first model.Session
}

// compose turns a burst into at most one alert of each kind.
func compose(alerts []pendingAlert) []message {
	slices.SortFunc(alerts, func(a, b pendingAlert) int { return model.CompareSessions(a.session, b.session) })
	var messages []message
	for _, kind := range []model.AlertKind{model.AlertBlocked, model.AlertDone} {
		group := slices.DeleteFunc(slices.Clone(alerts), func(p pendingAlert) bool { return p.kind() != kind })
		if len(group) == 0 {
			continue
		}
		m := message{Alert: model.Alert{Kind: kind}, first: group[0].session}
		for _, p := range group {
			m.Sessions = append(m.Sessions, p.session.Key())
		}
		if len(group) == 1 {
			m.Title, m.Body = group[0].name()+" "+group[0].status(), group[0].reason(reasonLength)
		} else {
			m.Title, m.Body = burstTitle(kind, len(group)), burstBody(group)
		}
		messages = append(messages, m)
	}
	return messages
}

func burstTitle(kind model.AlertKind, count int) string {
	if kind == model.AlertDone {
		return fmt.Sprintf("%d sessions are done", count)
	}
	return fmt.Sprintf("%d sessions need you", count)
}

func burstBody(group []pendingAlert) string {
	var parts []string
	for _, p := range group[:min(len(group), namedInBurst)] {
		parts = append(parts, p.name()+": "+p.reason(reasonLength/namedInBurst))
	}
	if more := len(group) - namedInBurst; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, " · ")
}

// name tells apart two sessions of one project, where their branches can.
func (p pendingAlert) name() string {
	name := shortLine(cmp.Or(p.session.Title, string(p.session.Agent)), nameLength)
	if place := shortLine(cmp.Or(p.session.Branch, p.session.Worktree), nameLength); place != "" {
		return name + " (" + place + ")"
	}
	return name
}

func (p pendingAlert) status() string {
	if len(p.requests) > 0 {
		switch p.requests[0].Kind {
		case model.KindQuestion:
			return "has a question"
		case model.KindPlan:
			return "has a plan to review"
		default:
			return "needs approval"
		}
	}
	switch p.session.State {
	case model.StateDone:
		return "is done"
	case model.StateBlocked:
		return "is blocked by auto mode"
	case model.StateFailed:
		return "has failed"
	case model.StateOrphan:
		return "has died"
	default:
		return "is waiting in its pane"
	}
}

func (p pendingAlert) reason(limit int) string {
	text := cmp.Or(p.session.Reason, p.session.Summary)
	if len(p.requests) > 0 {
		text = p.requests[0].Summary
	}
	reason := cmp.Or(shortLine(text, limit), p.status())
	if more := len(p.requests) - 1; more > 0 {
		reason += fmt.Sprintf(" (+%d more)", more)
	}
	return reason
}

// shortLine returns an agent's text as one short, safe line, or "" if the text is raw JSON.
func shortLine(text string, limit int) string {
	if model.IsEnvelope(text) {
		return ""
	}
	if runes := []rune(text); len(runes) > limit {
		text = string(runes[:limit-1]) + "…"
	}
	return model.Line(text)
}
