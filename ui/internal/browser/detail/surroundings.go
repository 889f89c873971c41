package detail

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// maxSiblings bounds the list of a session's other requests.
const maxSiblings = 8

// surroundings lays out the heading and the facts that go around a request's own text.
type surroundings struct {
	page.Layout
	env *screen.Env
	row *rowset.Row
	// content is nil until the request has been read.
	content *model.Content
}

// head returns what goes before the request.
func (p *Panel) head(s surroundings) scroll.Text {
	switch request, fold := p.selected.Request(), p.selected.Fold(); {
	case request != nil && fold != nil:
		return scroll.Lines(s.foldHead(fold, request))
	case request != nil:
		return scroll.Lines(s.requestHead(request)...)
	case s.row.Record != nil:
		return scroll.Lines(s.recordHead()...)
	default:
		session := p.sessionPage(s.row, s.Layout)
		return slices.Concat(scroll.Lines(s.sessionHead(session)...), session.Status(), scroll.Lines(s.elsewhere(s.row.Last)...))
	}
}

// tail returns what goes after the request.
func (p *Panel) tail(s surroundings) []string {
	request, toggle := p.selected.Request(), []string{s.toggle(p.Payload)}
	switch fold := p.selected.Fold(); {
	case request != nil && fold != nil:
		return s.Blocks(s.foldSessions(fold), toggle)
	case s.row.Record != nil:
		return s.Blocks(toggle)
	case p.Payload:
		return s.Blocks(toggle, s.siblings(request), s.IDs(&s.row.Session))
	default:
		return s.Blocks(s.hiddenPrompt(request), s.siblings(request), append(s.Circumstances(&s.row.Session), toggle...))
	}
}

// context returns at most height lines on what led to the request.
func (p *Panel) context(s surroundings, height int) []string {
	if height <= 0 || s.content == nil || p.Payload || p.selected.Fold() != nil || s.row.Record != nil {
		return nil
	}
	session := p.sessionPage(s.row, s.Layout)
	return session.context.at(height, session.Context)
}

func (s surroundings) toggle(shown bool) string {
	if shown {
		return s.env.Hint(screen.Hinted(Details, "Hide details"))
	}
	return s.env.Hint(screen.Hinted(Details, "Show details"))
}

// hiddenPrompt says so if an agent shows nothing while a request, which may be nil, is open.
func (s surroundings) hiddenPrompt(request *model.Request) []string {
	if request == nil || !request.Hidden {
		return nil
	}
	return s.Prose("The agent shows no permission prompt until this is answered or handed back.", s.Muted)
}

// heading is the row's state in words, and its age.
func (s surroundings) heading(words, afterAge string) string {
	_, ink := page.Mark(s.Theme, s.row)
	return paint.Spread(ink.Paint(words), s.Muted.Paint(page.Age(s.env.Loop.Age(s.row.Since))+afterAge), s.Width)
}

// sessionHead is a session's task, with its state and age.
func (s surroundings) sessionHead(session *sessionPage) []string {
	state, lines := page.State(s.row), slices.Clone(session.Title)
	if lines == nil {
		return []string{s.heading(state, "")}
	}
	_, ink := page.Mark(s.Theme, s.row)
	if right := ink.Paint(state) + " " + s.Muted.Paint(page.Age(s.env.Loop.Age(s.row.Since))); paint.Width(right) < s.Width {
		lines[0] = paint.Spread(lines[0], right, s.Width)
	} else {
		lines[0] = s.heading(state, "")
	}
	return lines
}

// recordHead ends with the request's name, in the place that an open one has its heading.
func (s surroundings) recordHead() []string {
	record := s.row.Record
	caption := record.Summary
	switch {
	case record.Outcome == model.Undelivered:
		caption = "The message"
	case record.Outcome.IsSteering():
		caption = "Its row said"
	case s.content != nil && s.content.Kind != model.KindUnknown:
		caption = record.Tool
	}
	return slices.Concat(
		[]string{s.heading(page.Ending(record.Ending), " ago")},
		s.Record(record),
		s.Blocks([]string{s.Strong.Paint(paint.Line(caption))}),
	)
}

func (s surroundings) requestHead(request *model.Request) []string {
	spans := []paint.Span{{Text: requestName(request), Ink: s.Strong}}
	if request.Subagent != "" {
		spans = append(spans, paint.Span{Text: " from " + paint.Line(request.Subagent), Ink: s.Variable})
	}
	if request.Kind == model.KindQuestion && request.Answerable {
		// Until then a digit goes to another view. The package that declares this binding imports this one.
		key := s.env.Keys.ToPress(keymap.Binding{Name: "approve", Keys: []string{"a"}})
		spans = append(spans, paint.Span{Text: " · press " + key + ", then a digit", Ink: s.Muted})
	}
	progress := s.env.Store.Answers.Progress(s.row.Machine, request.ID)
	status := [...]string{
		store.Open:    "waiting " + page.Age(s.env.Loop.Age(request.Opened)),
		store.Sending: "sending…", store.Unconfirmed: "unconfirmed", store.Ended: "ended",
	}[progress]
	if count := len(s.row.Requests); count > 1 {
		at := slices.IndexFunc(s.row.Requests, func(r model.Request) bool { return r.ID == request.ID })
		status = fmt.Sprintf("%d of %d · %s", at+1, count, status)
	}

	head := paint.Wrap(s.Width, spans...)
	if last := len(head) - 1; paint.Width(head[last]+status) < s.Width {
		head[last] = paint.Spread(head[last], s.Muted.Paint(status), s.Width)
	}
	head = append(head, s.elsewhere(request)...)
	// Our own answer blocks the request while it is being recorded, which is no cause for a warning.
	if !request.Answerable && (progress == store.Open || progress == store.Unconfirmed) {
		head = append(head, s.Warning(cmp.Or(request.Blocked, "answer it in its pane"))...)
	}
	return head
}

func requestName(request *model.Request) string {
	switch {
	case request.Kind == model.KindQuestion:
		return "Question"
	case request.Kind == model.KindPlan:
		return "Plan"
	case request.Kind == model.KindUnknown:
		return model.UnknownRequest
	case page.KnownKind(request.Kind):
		return paint.Line(request.Tool)
	default:
		return paint.Line(request.Tool + " [" + string(request.Kind) + "]")
	}
}

// elsewhere says where a request would run, if that is not its session's folder.
func (s surroundings) elsewhere(request *model.Request) []string {
	if request == nil {
		return nil
	}
	folder := request.Cwd
	if s.content != nil {
		folder = cmp.Or(s.content.Cwd, folder)
	}
	if page.Elsewhere(folder, s.row.Cwd) == "" {
		return nil
	}
	return paint.Wrap(s.Width, paint.Span{Text: "Runs in " + paint.Line(folder), Ink: s.Urgent}, paint.Span{Text: ", not in the session's folder", Ink: s.Muted})
}

// siblings lists the session's requests, when it has several.
func (s surroundings) siblings(current *model.Request) []string {
	requests := s.row.Requests
	if current == nil || len(requests) < 2 {
		return nil
	}
	var lines []string
	for _, request := range requests[:min(len(requests), maxSiblings)] {
		line := page.Pointer(s.Theme, request.ID == current.ID) + s.Variable.Paint(paint.Line(cmp.Or(request.Subagent, "main"))) + "  "
		if request.Warnings.Any() {
			line += s.WarningSign()
		}
		if folder := page.Elsewhere(request.Cwd, s.row.Cwd); folder != "" {
			line += s.Urgent.Paint("in "+paint.CutStart(folder, s.Width/3)) + " "
		}
		lines = append(lines, line+paint.Line(request.Summary))
	}
	if rest := len(requests) - maxSiblings; rest > 0 {
		lines = append(lines, s.Muted.Paint(fmt.Sprintf("  and %d more", rest)))
	}
	return lines
}
