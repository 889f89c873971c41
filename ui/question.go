package ui

import (
	"cmp"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// questionDialog walks through an agent's questions, and sends all the answers at the end.
type questionDialog struct {
	questions []model.Question
	choices   [][]string
	// at is the option under the cursor. One past the last is the free text.
	at     int
	ticked map[int]bool
	other  field
}

func newQuestionDialog(questions []model.Question) *questionDialog {
	return &questionDialog{questions: questions, ticked: map[int]bool{}, other: newField("")}
}

func (q *questionDialog) current() model.Question { return q.questions[len(q.choices)] }

func (q *questionDialog) typing() bool { return q.at == len(q.current().Options) }

func (q *questionDialog) chosen(option int) bool {
	if q.current().Multiple {
		return q.ticked[option]
	}
	return option == q.at
}

func (q *questionDialog) choice() []string {
	var labels []string
	for i, option := range q.current().Options {
		if q.chosen(i) {
			labels = append(labels, option.Label)
		}
	}
	if text := strings.TrimSpace(q.other.Value()); text != "" && (q.typing() || q.current().Multiple) {
		labels = append(labels, text)
	}
	return labels
}

func (q *questionDialog) press(d *dashboard, key tea.KeyMsg) tea.Cmd {
	switch {
	case key.Type == tea.KeyEnter:
		care := keyguard.Single
		if q.typing() {
			care = keyguard.Free // it ends a line of typing
		}
		return d.perform(key, action{care, func() string { return cmp.Or(d.whyNotApprove(), q.whyEmpty()) }, func() tea.Cmd { return q.advance(d) }})
	case q.typing() && key.Type != tea.KeyUp && key.Type != tea.KeyEsc:
		q.other.edit(key)
		return nil
	default:
		return d.pressInList(key, &q.at, len(q.current().Options)+1, func() { q.ticked[q.at] = !q.ticked[q.at] })
	}
}

func (q *questionDialog) whyEmpty() string {
	switch {
	case len(q.choice()) > 0:
		return ""
	case q.typing():
		return "Type an answer first"
	default:
		return "Tick at least one with space"
	}
}

func (q *questionDialog) advance(d *dashboard) tea.Cmd {
	choices := append(q.choices, q.choice()) //nolint:gocritic // q.choices must keep pointing at a question
	if len(choices) == len(q.questions) {
		return d.answer(model.Answer{Outcome: model.Approved, Choices: choices})
	}
	*q = *newQuestionDialog(q.questions)
	q.choices = choices
	return nil
}

func (q *questionDialog) form(d *dashboard, layout page.Layout) form {
	question := q.current()
	f := form{title: "Question", standsIn: true, why: d.whyNotApprove(), hints: []hint{{"enter", "send"}, {"↑↓", "choose"}, cancelHint}}
	if len(q.questions) > 1 {
		f.title = fmt.Sprintf("Question %d of %d", len(q.choices)+1, len(q.questions))
	}
	if row := d.selected(); row != nil {
		f.title = paint.Dotted(d.name(row), f.title, paint.Line(question.Header))
	}
	if len(q.choices)+1 < len(q.questions) {
		f.hints[0].words = "next"
	}
	if question.Multiple {
		f.hints = append([]hint{{"space", "tick"}}, f.hints...)
	}

	f.lines = layout.Prose(question.Text, layout.Strong)
	if !layout.Dense {
		f.lines = append(f.lines, "")
	}
	for i, option := range question.Options {
		f.lines = append(f.lines, layout.Option(choiceMark(layout.Theme, i == q.at, question.Multiple, q.chosen(i)), option)...)
		if i == q.at {
			f.focus = len(f.lines) - 1
		}
	}
	q.addFreeText(&f, layout)
	return f
}

func (q *questionDialog) addFreeText(f *form, layout page.Layout) {
	several, text := q.current().Multiple, paint.Line(q.other.Value())
	mark := choiceMark(layout.Theme, q.typing(), several, several && text != "" || !several && q.typing()) + "Other: "
	indent := paint.Width(mark)
	if !q.typing() {
		f.lines = append(f.lines, paint.Item(mark, cmp.Or(text, "your own words"), layout.Muted, layout.Width)...)
		return
	}
	lines, focus := q.other.lines(layout.Theme, layout.Width-indent)
	f.focus = len(f.lines) + focus
	f.lines = append(f.lines, paint.Hang(mark, paint.Spaces(indent), lines)...)
}
