package makerule

import (
	"cmp"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// subjectLines bounds what the dialog itself shows of the request.
const subjectLines = 2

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
