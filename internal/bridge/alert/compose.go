package alert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/setup/config"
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
			m.Title, m.Body = group[0].name()+" "+group[0].status(), group[0].reason(reasonLength, group[0].label())
			if warning := shortLine(group[0].warning(), reasonLength); warning != "" {
				m.Body += " · " + warning
			}
			if len(group[0].requests) > 0 {
				m.Request = group[0].request().ID
			}
		} else {
			m.Title, m.Body = burstTitle(kind, len(group)), burstBody(group)
		}
		if hasNews := slices.ContainsFunc(group, func(p pendingAlert) bool { return !p.isReminder }); !hasNews {
			m.Reminder = true
			longest := slices.MinFunc(group, func(a, b pendingAlert) int { return a.since.Compare(b.since) })
			m.Title = "Reminder after " + config.FormatDuration(roughly(time.Since(longest.since))) + ": " + m.Title
		}
		messages = append(messages, m)
	}
	return messages
}

// roughly drops a wait's seconds once it has minutes, and its minutes once it has days.
func roughly(wait time.Duration) time.Duration {
	switch {
	case wait < time.Minute:
		return max(wait, 0).Truncate(time.Second)
	case wait < 24*time.Hour:
		return wait.Truncate(time.Minute)
	default:
		return wait.Truncate(time.Hour)
	}
}

func burstTitle(kind model.AlertKind, count int) string {
	if kind == model.AlertDone {
		return fmt.Sprintf("%d sessions are done", count)
	}
	return fmt.Sprintf("%d sessions need you", count)
}

func burstBody(group []pendingAlert) string {
	// Those with a warning come first, so that they are among the few that are named.
	slices.SortStableFunc(group, func(a, b pendingAlert) int { return cmp.Compare(min(len(b.warning()), 1), min(len(a.warning()), 1)) })
	var parts []string
	for _, p := range group[:min(len(group), namedInBurst)] {
		var said string
		if p.kind() == model.AlertDone {
			said = p.label()
		}
		parts = append(parts, p.name()+": "+p.reason(reasonLength/namedInBurst, said))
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

// request returns the request that the alert names: the first with a warning, or else the first. It must have one.
func (p pendingAlert) request() model.Request {
	return p.requests[max(slices.IndexFunc(p.requests, func(r model.Request) bool { return r.Warnings.Any() }), 0)]
}

// warning returns the gravest warning on that request, or "".
func (p pendingAlert) warning() string {
	if len(p.requests) == 0 || !p.request().Warnings.Any() {
		return ""
	}
	return p.request().Warnings.List()[0]
}

func (p pendingAlert) status() string {
	if len(p.requests) > 0 {
		switch p.request().Kind {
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
		return "is waiting for an answer"
	}
}

// label is the start of the row's summary that says no more than status does.
func (p pendingAlert) label() string {
	switch {
	case len(p.requests) > 0 && p.request().Kind == model.KindPlan:
		return "Plan: "
	case p.session.State == model.StateDone:
		return "Done: "
	case p.session.State == model.StateFailed:
		return "Failed: "
	default:
		return ""
	}
}

// reason leaves out a label that the alert's title has said already.
func (p pendingAlert) reason(limit int, said string) string {
	text := cmp.Or(p.session.Reason, p.session.Summary)
	if len(p.requests) > 0 {
		text = p.request().Summary
	}
	reason := cmp.Or(shortLine(strings.TrimPrefix(text, said), limit), p.status())
	if p.warning() != "" {
		reason = "⚠ " + reason
	}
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
