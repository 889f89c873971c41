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
	// maxTitleLines bounds a wrapped title. A longer one is cut to one line, and its prompt follows.
	maxTitleLines = 3
	// maxListWidth keeps the counts at the end of a line near enough to what they count.
	maxListWidth = 80
)

// Overview is one session at one width. It goes beneath a heading that has its Title.
type Overview struct {
	// Title is safe, and on one line: the session's own title, or else the start of its prompt.
	Title string
	// Wrapped is all of the title, with room for the state and the age beside it, or nil if that is too long.
	Wrapped []string

	reason, prompt, activity, message, tasks, changes, calls, facts, notes part
	// inTitle says that the title is the whole prompt.
	inTitle bool
	dense   bool
}

// New returns the overview of a session. work is empty if only the row is known.
func New(l page.Layout, row *rowset.Row, work model.Work) *Overview {
	session := &row.Session
	var notes scroll.Text
	for _, note := range work.Notes {
		notes = append(notes, l.Item("", note, l.Muted)...)
	}
	prompt := cmp.Or(strings.TrimSpace(work.Prompt), session.Topic)
	title, _, _ := strings.Cut(paint.Line(cmp.Or(session.Topic, prompt)), " ⏎ ")
	wrapped := paint.Wrap(l.Width-paint.Width(page.State(row))-len("  59m"), paint.Span{Text: title, Ink: l.Strong})
	if len(wrapped) > maxTitleLines {
		wrapped = nil
	}
	var sign string
	if session.State == model.StateWorking {
		sign = l.Busy.Paint("● ")
	}
	narrow := l
	narrow.Width = min(l.Width, maxListWidth)
	return &Overview{
		Title:    title,
		Wrapped:  wrapped,
		reason:   prose(l, slices.Concat(l.Item(l.Urgent.Paint("⚠ "), session.Reason, l.Urgent), repeats(l, session))),
		prompt:   prose(l, l.Item(l.Accent.Paint("› "), prompt, l.Muted)),
		activity: prose(l, l.Item(sign, activity(session), "")),
		message:  prose(l, l.Markdown(Message(session, work))),
		tasks:    tasks(l, session.Tasks, work.Tasks),
		changes:  changes(narrow, session.Changes, work.Files),
		calls:    calls(narrow, session, earlier(session, work.Calls)),
		facts:    fixed(l.Facts(session)),
		notes:    prose(l, notes),
		inTitle:  title == prompt && wrapped != nil,
		dense:    l.Dense,
	}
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

// earlier leaves out the call under way if the row's summary is about it, since that is shown above.
func earlier(session *model.Session, calls []model.ToolCall) []model.ToolCall {
	if last := len(calls) - 1; last >= 0 && calls[last].Result == "" && strings.HasPrefix(session.Summary, calls[last].Name+":") {
		return calls[:last]
	}
	return calls
}

func repeats(l page.Layout, session *model.Session) scroll.Text {
	if session.Repeats == 0 {
		return nil
	}
	return l.Item(l.WarningSign(), "It has made the same call "+page.Count(session.Repeats, "time")+" in this turn", l.Bad)
}

func (o *Overview) parts() []*part {
	parts := []*part{&o.prompt, &o.reason, &o.activity, &o.message, &o.tasks, &o.changes, &o.calls, &o.facts, &o.notes}
	if o.inTitle {
		return parts[1:]
	}
	return parts
}

// Whole returns every part in full.
func (o *Overview) Whole() scroll.Text { return join(o.parts(), !o.dense) }

// Status returns only why the session is in its state, to go above the request that explains it.
func (o *Overview) Status() scroll.Text { return join([]*part{&o.reason, &o.activity}, !o.dense) }

// Fit returns at most height lines, with the most useful of each part.
func (o *Overview) Fit(height int) []string {
	return share(o.parts(), height, !o.dense && height >= spacedFrom, []turn{
		{&o.reason, 2}, {&o.activity, 1}, {&o.message, 2},
		{&o.changes, 1}, {&o.tasks, 1}, {&o.calls, 1}, {&o.message, 3}, {&o.calls, 3}, {&o.facts, 2}, {&o.prompt, 1}, {&o.notes, 1},
		{&o.reason, 4}, {&o.message, 6}, {&o.tasks, 4}, {&o.changes, 4}, {&o.calls, 5}, {&o.activity, 3}, {&o.notes, 3}, {&o.facts, all},
		{&o.message, 12}, {&o.prompt, 3}, {&o.tasks, 9}, {&o.changes, 9}, {&o.calls, 8},
		{&o.reason, all}, {&o.message, all}, {&o.tasks, all}, {&o.changes, all}, {&o.calls, all},
		{&o.notes, all}, {&o.activity, all}, {&o.prompt, all},
	})
}

// Context returns at most height lines on what led to a request.
func (o *Overview) Context(height int) []string {
	return share([]*part{&o.prompt, &o.message, &o.calls}, height, !o.dense, []turn{
		{&o.prompt, 1}, {&o.message, 2}, {&o.prompt, 2}, {&o.message, 6}, {&o.calls, 5},
	})
}
