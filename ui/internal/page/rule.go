package page

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// RuleInk returns the ink of a rule's action.
func RuleInk(theme *paint.Theme, action model.RuleAction) paint.Ink {
	switch action {
	case model.RuleAllow:
		return theme.Good
	case model.RuleDeny:
		return theme.Bad
	default:
		return theme.Urgent
	}
}

// RuleScope says safely where a rule applies.
func RuleScope(rule model.Rule) string {
	if rule.In == "" && rule.Agent == "" && rule.Session == "" && !rule.Until.IsZero() {
		return "everywhere " + rule.Scope()
	}
	return cmp.Or(paint.Line(rule.Scope()), "everywhere")
}

// RuleSpans spells out a whole rule but for its reason.
func RuleSpans(theme *paint.Theme, rule model.Rule) []paint.Span {
	return []paint.Span{
		{Text: paint.Line(string(rule.Action)) + " ", Ink: RuleInk(theme, rule.Action)},
		{Text: paint.Line(rule.Matches()), Ink: theme.Command},
		{Text: " " + RuleScope(rule)},
	}
}

// Examples lists requests in at most limit lines. against is the word for those that an operator decided the other way.
func (l Layout) Examples(examples []model.Example, against string, limit int) []string {
	var lines []string
	for i, example := range examples[:max(min(len(examples), limit), 0)] {
		var tail string
		if example.Against {
			tail = l.Urgent.Paint("once " + against)
		}
		if rest := len(examples) - limit; rest > 0 && i == limit-1 {
			tail = paint.Dotted(tail, l.Muted.Paint(fmt.Sprintf("and %d more", rest)))
		}
		count := l.Muted.Paint(fmt.Sprintf("%5s ", "×"+strconv.Itoa(example.Count)))
		lines = append(lines, paint.Spread(count+paint.Line(example.Summary), tail, l.Width))
	}
	return lines
}
