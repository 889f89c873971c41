package makerule

import (
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// countsFrom is the least width at which each form has its counts beside it.
const countsFrom = 50

// verbs are the words for what an action does.
type verbs struct{ now, past, opposite string }

func (s sheet) verbs() verbs {
	switch s.draft.action.value() {
	case model.RuleAllow:
		return verbs{"Approves", "approved", "denied"}
	case model.RuleDeny:
		return verbs{"Denies", "denied", "approved"}
	default:
		return verbs{"Decides", "decided", "decided otherwise"}
	}
}

// effect spells out the rules that would be saved and what they would do, in about height lines.
func (s sheet) effect(height int) []string {
	change := s.draft.change(s.draft.form)
	var lines []string
	for _, rule := range change.Add {
		lines = append(lines, paint.Wrap(s.Width, page.RuleSpans(s.Theme, rule)...)...)
	}
	switch preview := s.previews.of(change); {
	case s.draft.action.value() == noRule:
		return s.Prose(chooseAction+".", s.Muted)
	case len(change.Add) == 0:
		return s.Prose("Type the words that the rule should match.", s.Muted)
	case preview == nil:
		return append(lines, s.Muted.Paint("Working out what it would do…"))
	case preview.err != nil:
		return append(lines, paint.Item(s.Bad.Paint("✗ "), s.Text(preview.err.Error()), s.Bad, s.Width)...)
	default:
		for _, note := range preview.Notes {
			lines = append(lines, s.Warning(note)...)
		}
		return append(lines, s.nowAndPast(preview, height-len(lines))...)
	}
}

func (s sheet) nowAndPast(p *preview, height int) []string {
	if s.draft.action.value() == model.RuleAsk && p.waiting()+p.Past == 0 {
		return s.Prose("What it matches always comes to you, whatever other rules allow.", "")
	}
	verbs := s.verbs()
	now := s.Prose(verbs.now+" nothing that waits now", s.Muted)
	if p.waiting() > 0 {
		now = s.Prose(verbs.now+" "+page.Count(p.waiting(), "waiting request")+" now", s.Strong)
	}
	var elsewhere []string
	if wider := s.previews.of(s.draft.inEveryProject()); wider != nil && wider.waiting() > p.waiting() {
		elsewhere = s.Prose(fmt.Sprintf("It leaves %d more in other projects; press %s for everywhere", wider.waiting()-p.waiting(), scopeKey), s.Accent)
	}
	past := s.Prose(fmt.Sprintf("Would have %s %d of %s", verbs.past, p.Past, page.Count(p.Asked, "past request")), "")
	if p.Asked == 0 {
		past = s.Prose("There is no past request to try it on", s.Muted)
	}
	if p.Against > 0 {
		past = append(past, s.Warning(fmt.Sprintf("Of those, %d had been %s", p.Against, verbs.opposite))...)
	}
	spare := max(height-len(now)-len(elsewhere)-len(past), 0)
	waiting := s.Examples(p.Waiting, verbs.opposite, max(spare-len(p.Examples), (spare+1)/2))
	return slices.Concat(now, waiting, elsewhere, past, s.Examples(p.Examples, verbs.opposite, spare-len(waiting)))
}

// counts is a preview in a few words.
func (s sheet) counts(change model.RuleChange) string {
	preview := s.previews.of(change)
	if preview == nil || preview.err != nil || s.Width < countsFrom || s.draft.action.value() == model.RuleAsk {
		return ""
	}
	var caution string
	if preview.Against > 0 {
		caution = s.Urgent.Paint(fmt.Sprintf("⚠ %d once %s  ", preview.Against, s.verbs().opposite))
	} else if len(preview.Notes) > 0 {
		caution = s.Urgent.Paint("⚠  ")
	}
	return caution + s.Muted.Paint(fmt.Sprintf("%2d now %4d past", preview.waiting(), preview.Past))
}
