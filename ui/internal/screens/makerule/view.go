package makerule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	// usualHeight is the height of the dialog where there is room, so that it stays put while its preview changes.
	usualHeight = 21
	// leastBeneath is the least height at which the screen beneath is worth showing.
	leastBeneath = 6
	// countsFrom is the least width at which each form has its counts beside it.
	countsFrom = 50
	// subjectLines bounds what the dialog itself shows of the request.
	subjectLines = 2
)

// View shares the room with the screen beneath, which shows the request, unless the dialog needs it all.
func (m *maker) View(f *screen.Frame, room screen.Area) []string {
	s := sheet{maker: m, Layout: page.Layout{Theme: m.Env.Theme, Width: room.Width - paint.BoxMargin}}
	upper, lower := room.Split(room.Height - max(usualHeight, len(s.lay(0).lines)+2))
	var beneath []string
	if upper.Height >= leastBeneath {
		beneath, room = m.Beneath.View(f, upper), lower
		f.DropClicks()
	}
	f.OnWheel(room, func(steps int) { m.scroll.Scroll(steps * screen.WheelLines) })
	inner := max(room.Height-2, 0)
	s.Dense = len(s.lay(0).lines) > inner
	window := m.show(s.lay(inner), inner)
	f.Shown, f.Legible = screen.Shown{Row: rowset.ID{Machine: m.machine}, Choice: m.shown}, m.read && m.typing == nil

	box := paint.Box{Title: s.Urgent.Paint(paint.Line(m.title)), Note: s.Muted.Paint(window.Note()), Ink: s.Urgent, Width: room.Width}
	if m.saving {
		box.Note = s.Muted.Paint("saving…")
	}
	return append(beneath, box.Around(window.Lines, room.Height)...)
}

// show returns the part of the text that is in view, which has the cursor if there is one.
// Each new choice is read from the top.
func (m *maker) show(text laidOut, height int) scroll.Window {
	var change model.RuleChange
	if m.hasForms() {
		change = m.draft.change(m.draft.form)
	}
	if id := identity(change); id != m.shown || m.typing != nil {
		m.shown, m.read = id, false
		m.scroll.Top()
		m.scroll.Scroll(max(text.cursor+1-height, 0))
	}
	window := m.scroll.Show(scroll.Lines(text.lines...), height)
	m.Clipped = window.Above+window.Below > 0
	m.read = m.read || m.previews.of(change) != nil && window.Below == 0
	return window
}

// sheet lays the dialog out at one width. A dense one leaves out blank lines and the forms that are not chosen.
type sheet struct {
	*maker
	page.Layout
}

// laidOut is the dialog's lines, and the index of the one with the cursor.
type laidOut struct {
	lines  []string
	cursor int
}

func (t *laidOut) add(lines ...string) { t.lines = append(t.lines, lines...) }

// lay returns all that must be read, with as many examples as fit in height.
func (s sheet) lay(height int) laidOut {
	var text laidOut
	gap := func() {
		if !s.Dense && len(text.lines) > 0 {
			text.add("")
		}
	}
	text.add(s.head()...)
	if !s.hasForms() {
		return text
	}
	gap()
	s.forms(&text)
	gap()
	s.settings(&text)
	gap()
	text.add(s.effect(height - len(text.lines))...)
	return text
}

func (s sheet) head() []string {
	lines, _ := paint.ParagraphsUpTo(paint.Line(s.subject), s.Width, subjectLines)
	for i, line := range lines {
		lines[i] = s.Muted.Paint(line)
	}
	if why := cmp.Or(s.failure, s.Env.Store.Rules.WhyFixed(s.machine)); why != "" {
		lines = append(lines, paint.Item(s.Bad.Paint("✗ "), s.Text(why), s.Bad, s.Width)...)
	} else if s.draft == nil {
		lines = append(lines, s.Muted.Paint("Asking the bridge…"))
	}
	if s.draft != nil && s.draft.barred != "" {
		lines = append(lines, s.Warning("No rule can allow this: "+s.draft.barred)...)
	}
	if s.draft != nil && !s.hasForms() {
		lines = append(lines, s.Prose("It has nothing that a rule could match.", "")...)
	}
	return lines
}

func (s sheet) forms(text *laidOut) {
	for form := range s.draft.forms {
		chosen := form == s.draft.form
		mark := page.Pointer(s.Theme, chosen)
		switch {
		case chosen && s.typing != nil && !s.typing.reason:
			s.fields(text, mark)
		case chosen:
			text.add(s.Selected.Under(s.formLine(form, mark, s.Command)))
		case !s.Dense:
			text.add(s.formLine(form, mark, ""))
		}
	}
}

// formLine may cut a form's words, since the chosen one is spelled out below.
func (s sheet) formLine(form int, mark string, ink paint.Ink) string {
	var words []string
	for _, rule := range s.draft.rules(form) {
		words = append(words, ink.Paint(paint.Line(rule.Matches())))
	}
	return paint.Spread(mark+strings.Join(words, s.Muted.Paint("  +  ")), s.counts(s.draft.change(form)), s.Width)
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

// fields draws the lines that are being edited, the first of them beside a mark.
func (s sheet) fields(text *laidOut, mark string) {
	indent := paint.Spaces(paint.Width(mark))
	for i, f := range s.typing.fields {
		if f.label != "" {
			mark += s.Muted.Paint(paint.Cut(paint.Line(f.label), s.Width/3)) + " "
		}
		if i == s.typing.at {
			lines, cursor := f.input.Lines(s.Theme, s.Width-paint.Width(mark))
			text.cursor = len(text.lines) + cursor
			text.add(paint.Hang(mark, paint.Spaces(paint.Width(mark)), lines)...)
		} else {
			text.add(mark + paint.Line(f.input.Text()))
		}
		mark = indent
	}
	if help := s.typing.fields[s.typing.at].help; help != "" && !s.Dense {
		text.add(indent + s.Muted.Paint(help))
	}
}

func (s sheet) settings(text *laidOut) {
	d := s.draft
	text.add(s.setting(actionKey, "action", d.action.names), s.setting(scopeKey, "scope", d.scope.names), s.setting(lengthKey, "time", d.length.names))
	switch label := s.label(reasonKey, "reason"); {
	case s.typing != nil && s.typing.reason:
		s.fields(text, label+" ")
	case !d.takesReason():
	case d.reason != "":
		text.add(paint.Item(label+" ", s.Text(d.reason), "", s.Width)...)
	case d.action.value() == model.RuleDeny:
		text.add(label + s.Muted.Paint(" none; the model would be told it"))
	default:
		text.add(label + s.Muted.Paint(" none; it would show as a warning"))
	}
}

func (s sheet) label(key, name string) string { return s.Hint(key, paint.Fit(name, len("action")+1)) }

// setting lists every option, or only the chosen one where they do not fit. Brackets mark it without colour.
func (s sheet) setting(key, name string, options func() ([]string, int)) string {
	names, at := options()
	for i, name := range names {
		if names[i] = s.Muted.Paint(" " + paint.Line(name) + " "); i == at {
			names[i] = s.Key.Paint("[" + paint.Line(name) + "]")
		}
	}
	if all := s.label(key, name) + strings.Join(names, " "); paint.Width(all) <= s.Width {
		return all
	}
	return s.label(key, name) + names[at]
}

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
