package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// Request lays out everything that an approval would cover.
func (l Layout) Request(detail model.Detail) []string {
	content := detail.Content.Readable()
	if content.Kind == model.KindUnknown {
		return l.Blocks(l.Prose("Nothing in this request can be put into words.", l.Muted))
	}
	var warnings []string
	for _, warning := range detail.Warnings {
		warnings = append(warnings, l.Warning(warning)...)
	}
	return append(l.Prose(content.Description, ""), l.Blocks(
		l.shell(content.Command),
		warnings,
		l.arguments(content),
		l.change(detail),
		l.markdown(content.Text),
		l.questions(content.Questions),
	)...)
}

func (l Layout) arguments(content model.Content) []string {
	var facts []fact
	shown := content.Command != "" || content.Text != "" || content.File != nil || content.Subject == content.Description
	for _, field := range content.Fields {
		facts = append(facts, fact{paint.Line(field.Label), cmp.Or(l.Text(field.Value), `""`)})
		shown = shown || field.Value == content.Subject
	}
	if shown {
		return l.facts(facts...)
	}
	return append(l.Prose(content.Subject, l.Accent), l.facts(facts...)...)
}

func (l Layout) questions(questions []model.Question) []string {
	var lines []string
	for i, question := range questions {
		if i > 0 && !l.Dense {
			lines = append(lines, "")
		}
		lines = append(lines, l.Prose(question.Text, l.Strong)...)
		for _, option := range question.Options {
			lines = append(lines, l.Option(l.Muted.Paint(Tick(question.Multiple, false)), option)...)
		}
	}
	return lines
}

// Tick is the box before an option, of which one or several may be chosen.
func Tick(several, chosen bool) string {
	switch {
	case several && chosen:
		return "[x] "
	case several:
		return "[ ] "
	case chosen:
		return "● "
	default:
		return "○ "
	}
}

// Option lays out one choice beside a painted mark.
func (l Layout) Option(mark string, option model.Option) []string {
	indent := paint.Width(mark)
	label, description := l.Text(option.Label), l.Text(option.Description)
	if line := label + "  " + l.Muted.Paint(description); paint.Width(line) <= l.Width-indent && !strings.Contains(line, "\n") {
		return []string{mark + line}
	}
	return paint.Hang(mark, paint.Spaces(indent), slices.Concat(
		paint.Paragraphs(label, "", l.Width-indent),
		paint.Paragraphs(description, l.Muted, l.Width-indent),
	))
}

// Payload lays out what the agent sent, for "Show details".
func (l Layout) Payload(payload []byte) []string {
	if len(payload) == 0 {
		return l.Blocks(l.Prose("No payload was kept.", l.Muted))
	}
	var indented bytes.Buffer
	if json.Indent(&indented, payload, "", "  ") == nil {
		payload = indented.Bytes()
	}
	return l.Blocks(l.Prose(string(payload), ""))
}
