// Package overview lays out what a session has been doing, for the detail panel.
// It is made of parts that share the room, so that no long one hides the others.
package overview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	// spacedFrom is the least height at which blank lines are worth more than the lines that they push out.
	spacedFrom = 18
	// maxTitleLines bounds a wrapped title. A longer one is cut to one line, or is a prompt and goes beneath.
	maxTitleLines = 3
	// maxListWidth keeps the counts at the end of a line near enough to what they count.
	maxListWidth = 80
)

// Heading says how much room the heading above an overview has for the session's title.
type Heading int

// The headings.
const (
	NoTitle Heading = iota // it is a request's
	OneLine
	Wrapped
)

// Overview is one session at one width. It goes beneath a heading that has its Title.
type Overview struct {
	// Title is painted: the session's own title, or else its prompt. It is nil if there is none, or the prompt is better read as a part.
	Title []string

	// ownTitle is for the context of a request, whose heading has no room for it.
	ownTitle                                                                               part
	reason, prompt, activity, queue, message, tasks, changes, repeats, calls, facts, notes part

	dense bool
}

// New returns the overview of a session. work is empty if only the row is known.
func New(l page.Layout, heading Heading, row *rowset.Row, work model.Work) *Overview {
	session := &row.Session
	var notes scroll.Text
	for _, note := range work.Notes {
		notes = append(notes, l.Item("", note, l.Muted)...)
	}
	title, prompt := task(l, heading, row, cmp.Or(strings.TrimSpace(work.Prompt), session.Topic))
	if slices.ContainsFunc(session.Requests, func(r model.Request) bool { return r.Kind == model.KindPlan }) {
		work.Reply = "" // it is the plan, which is shown above
	}
	var sign string
	if session.State == model.StateWorking {
		sign = l.Busy.Paint("● ")
	}
	narrow := l
	narrow.Width = min(l.Width, maxListWidth)
	return &Overview{
		Title:    title,
		ownTitle: prose(l, l.Item("", ownTitle(session, prompt), l.Strong)),
		reason:   prose(l, l.Item(l.Urgent.Paint("⚠ "), session.Reason, l.Urgent)),
		prompt:   prose(l, l.Item(l.Accent.Paint("› "), prompt, l.Muted)),
		activity: prose(l, l.Item(sign, activity(session), "")),
		message:  message(l, Message(session, work)),
		queue:    queue(l, session.Queued),
		tasks:    tasks(l, session.Tasks, work.Tasks),
		changes:  changes(narrow, session.Changes, work.Files),
		repeats:  prose(l, repeats(l, session, work)),
		calls:    calls(narrow, row, earlier(session, work.Calls)),
		facts:    fixed(l.Facts(session)),
		notes:    prose(l, notes),
		dense:    l.Dense,
	}
}

// task divides what a session is about between its title and the prompt beneath, so that nothing is in both.
func task(l page.Layout, heading Heading, row *rowset.Row, prompt string) (title []string, beneath string) {
	words, _, _ := strings.Cut(paint.Line(cmp.Or(row.Topic, prompt)), " ⏎ ")
	if heading == NoTitle || words == "" {
		return nil, prompt
	}
	lines := paint.Wrap(l.Width-paint.Width(page.State(row))-len("  59m"), paint.Span{Text: words, Ink: l.Strong})
	wraps := heading == Wrapped && len(lines) <= maxTitleLines
	if !wraps {
		lines = []string{l.Strong.Paint(words)}
	}
	switch {
	case !begins(prompt, words):
		return lines, prompt
	case heading == OneLine, wraps && words == paint.Line(prompt):
		return lines, ""
	default:
		return nil, prompt
	}
}

// begins reports whether a line, which may have been cut, is the start of a prompt.
func begins(prompt, line string) bool {
	return strings.HasPrefix(paint.Line(prompt), strings.TrimSuffix(line, "…"))
}

// ownTitle returns a session's topic, unless that is only the start of its prompt.
func ownTitle(session *model.Session, prompt string) string {
	if words, _, _ := strings.Cut(paint.Line(session.Topic), " ⏎ "); !begins(prompt, words) {
		return words
	}
	return ""
}

// message leaves out a first heading, such as "Summary", where there are few lines or the rest then fits.
func message(l page.Layout, text string) part {
	const fewLines = 4
	whole := prose(l, l.Markdown(text))
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if !strings.HasPrefix(strings.TrimLeft(first, "#"), " ") || rest == "" {
		return whole
	}
	body := prose(l, l.Markdown(rest))
	return part{whole.whole, func(n int) []string {
		if lines, _ := body.whole.Len(); n >= lines {
			return start(body.whole, n).Lines
		}
		if n <= fewLines {
			return body.shorten(n)
		}
		return whole.shorten(n)
	}}
}

// Message returns what the agent last said, or the error that it failed with.
func Message(session *model.Session, work model.Work) string {
	for _, text := range [...]string{session.Message, work.Reply} {
		if text != "" && !model.IsEnvelope(text) {
			return text
		}
	}
	return ""
}

// activity returns the row's summary, unless another part says the same.
func activity(session *model.Session) string {
	summary := session.Summary
	hasMessage := Message(session, model.Work{}) != ""
	if len(session.Requests) > 0 || hasMessage || summary == session.Topic ||
		strings.Contains(session.Reason, summary) || strings.EqualFold(summary, string(session.State)) {
		return ""
	}
	return summary
}

// earlier leaves out the call under way if the row's summary or a request is about it, since that is shown above.
func earlier(session *model.Session, calls []model.ToolCall) []model.ToolCall {
	last := len(calls) - 1
	if last < 0 || calls[last].Result != "" {
		return calls
	}
	tool := calls[last].Name
	if strings.HasPrefix(session.Summary, tool+":") || slices.ContainsFunc(session.Requests, func(r model.Request) bool { return r.Tool == tool }) {
		return calls[:last]
	}
	return calls
}

func repeats(l page.Layout, session *model.Session, work model.Work) scroll.Text {
	if session.Repeats == 0 {
		return nil
	}
	words := "It has made the same call " + page.Count(session.Repeats, "time") + " in this turn"
	if work.Repeated != "" {
		words += ": " + paint.Cut(paint.Line(work.Repeated), l.Width)
	}
	return l.Item(l.WarningSign(), words, l.Bad)
}

// parts has the count of a repeated call beside the calls, away from the one under way, which may be another.
func (o *Overview) parts() []*part {
	return []*part{&o.prompt, &o.reason, &o.activity, &o.queue, &o.message, &o.tasks, &o.changes, &o.calls, &o.repeats, &o.facts, &o.notes}
}

// Whole returns every part in full.
func (o *Overview) Whole() scroll.Text { return join(o.parts(), !o.dense) }

// Status returns only why the session is in its state, to go above the request that explains it.
func (o *Overview) Status() scroll.Text { return join([]*part{&o.reason, &o.activity}, !o.dense) }

// Fit returns at most height lines, with the most useful of each part.
func (o *Overview) Fit(height int) []string {
	leastPrompt := 0
	if o.Title == nil {
		leastPrompt = 1 // nothing else tells the task
	}
	return share(o.parts(), height, !o.dense && height >= spacedFrom, []turn{
		{&o.reason, 2}, {&o.repeats, 2}, {&o.queue, 1}, {&o.activity, 1}, {&o.message, 1}, {&o.prompt, leastPrompt},
		{&o.queue, 4}, {&o.changes, 1}, {&o.calls, 1}, {&o.message, 2}, {&o.tasks, 1}, {&o.message, 3}, {&o.calls, 3}, {&o.facts, 2}, {&o.prompt, 2}, {&o.notes, 1},
		{&o.reason, 4}, {&o.message, 6}, {&o.changes, 5}, {&o.tasks, 4}, {&o.activity, 3}, {&o.notes, 3}, {&o.facts, all},
		{&o.queue, 12}, {&o.message, 18}, {&o.calls, 5}, {&o.prompt, 3}, {&o.tasks, 9}, {&o.changes, 9}, {&o.calls, 8},
		{&o.reason, all}, {&o.queue, all}, {&o.message, all}, {&o.tasks, all}, {&o.changes, all}, {&o.calls, all},
		{&o.notes, all}, {&o.activity, all}, {&o.prompt, all},
	})
}

// Context returns at most height lines on what led to a request.
func (o *Overview) Context(height int) []string {
	return share([]*part{&o.ownTitle, &o.prompt, &o.message, &o.calls, &o.repeats, &o.queue}, height, !o.dense, []turn{
		{&o.prompt, 1}, {&o.message, 2}, {&o.ownTitle, 1}, {&o.repeats, 2}, {&o.queue, 3}, {&o.prompt, 2}, {&o.message, 6}, {&o.calls, 5},
	})
}
