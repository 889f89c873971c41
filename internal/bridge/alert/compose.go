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

// notice is an alert, with the row that it is most urgently about.
type notice struct {
	model.Alert
	first model.Session
}

// compose words a burst as at most one alert of each kind.
func compose(calls []call) []notice {
	slices.SortFunc(calls, func(a, b call) int { return model.CompareSessions(a.session, b.session) })
	var notices []notice
	for _, kind := range []model.AlertKind{model.AlertBlocked, model.AlertDone} {
		group := slices.DeleteFunc(slices.Clone(calls), func(c call) bool { return c.kind() != kind })
		if len(group) == 0 {
			continue
		}
		n := notice{Alert: model.Alert{Kind: kind}, first: group[0].session}
		for _, c := range group {
			n.Sessions = append(n.Sessions, c.session.Key())
		}
		if len(group) == 1 {
			n.Title, n.Body = group[0].name()+" "+group[0].predicate(), group[0].reason(reasonLength)
		} else {
			n.Title, n.Body = burstTitle(kind, len(group)), burstBody(group)
		}
		notices = append(notices, n)
	}
	return notices
}

func burstTitle(kind model.AlertKind, count int) string {
	if kind == model.AlertDone {
		return fmt.Sprintf("%d sessions are done", count)
	}
	return fmt.Sprintf("%d sessions need you", count)
}

func burstBody(group []call) string {
	var parts []string
	for _, c := range group[:min(len(group), namedInBurst)] {
		parts = append(parts, c.name()+": "+c.reason(reasonLength/namedInBurst))
	}
	if more := len(group) - namedInBurst; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, " · ")
}

// name tells apart two sessions of one project, where their branches can.
func (c call) name() string {
	name := phrase(cmp.Or(c.session.Title, string(c.session.Agent)), nameLength)
	if place := phrase(cmp.Or(c.session.Branch, c.session.Worktree), nameLength); place != "" {
		return name + " (" + place + ")"
	}
	return name
}

func (c call) predicate() string {
	if len(c.requests) > 0 {
		switch c.requests[0].Kind {
		case model.KindQuestion:
			return "has a question"
		case model.KindPlan:
			return "has a plan to review"
		default:
			return "needs approval"
		}
	}
	switch c.session.State {
	case model.StateDone:
		return "is done"
	case model.StateFailed:
		return "has failed"
	case model.StateOrphan:
		return "has died"
	default:
		return "is waiting in its pane"
	}
}

func (c call) reason(limit int) string {
	text := cmp.Or(c.session.Reason, c.session.Summary)
	if len(c.requests) > 0 {
		text = c.requests[0].Summary
	}
	reason := cmp.Or(phrase(text, limit), c.predicate())
	if more := len(c.requests) - 1; more > 0 {
		reason += fmt.Sprintf(" (+%d more)", more)
	}
	return reason
}

// phrase is foreign text as one short, safe line, or nothing if it is an envelope.
func phrase(text string, limit int) string {
	if model.IsEnvelope(text) {
		return ""
	}
	if runes := []rune(text); len(runes) > limit {
		text = string(runes[:limit-1]) + "…"
	}
	return model.Line(text)
}
