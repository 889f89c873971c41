package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

// maxSiblings bounds the list of a session's other requests.
const maxSiblings = 8

// sheet is a page in three parts. An approval covers the first two.
type sheet struct{ head, body, tail []string }

// window returns count lines starting at from, without copying a long body.
func (s sheet) window(from, count int) []string {
	var lines []string
	for _, part := range [...][]string{s.head, s.body, s.tail} {
		start := min(from, len(part))
		lines = append(lines, part[start:min(start+count-len(lines), len(part))]...)
		from -= start
	}
	return lines
}

func (d *dashboard) detailBox(room area) []string {
	row := d.selected()
	if row == nil {
		return d.emptyBox(room)
	}
	s, inner := d.sheet(row, d.layout(room.width, room.height)), max(room.height-2, 0)
	covered := len(s.head) + len(s.body)
	scroll := max(min(d.panel.scroll, covered+len(s.tail)-inner), 0)
	d.panel.scroll, d.drawn.pageLines = scroll, inner
	d.drawn.hiddenBelow = covered - scroll - inner
	d.drawn.legible = d.panel.detail != nil && inner > 0
	d.drawn.whole = scroll == 0 && covered <= inner && !d.panel.payload

	box := paint.Box{Title: d.detailTitle(row), Ink: d.theme.Border, Width: room.width}
	if d.panel.zoomed {
		box.Ink = d.theme.Accent
	}
	if hidden := d.drawn.hiddenBelow; hidden > 0 && d.request() != nil {
		box.Note = d.theme.Urgent.Paint("↓ "+page.Count(hidden, "more line")+" hidden") + "  " + d.paintHint(d.hint(keymap.ScrollDown))
	} else {
		box.Note = d.theme.Muted.Paint(moreNote(scroll, hidden+len(s.tail)))
	}
	lines := s.window(scroll, inner)
	if d.panel.zoomed && d.dialog != nil {
		room.height = min(room.height, len(lines)+2) // so that the dialog follows what it is about
	}
	return box.Around(lines, room.height)
}

func (d *dashboard) detailTitle(row *roster.Row) string {
	host, title, _ := d.nameParts(row)
	rest := paint.Dotted(paint.Line(row.Branch), paint.Line(string(row.Agent)), page.Address(row.Pane))
	return d.theme.Strong.Paint(host+title) + d.theme.Muted.Paint(" · "+rest)
}

func (d *dashboard) sheet(row *roster.Row, layout page.Layout) sheet {
	s := sheet{body: d.panel.laidOut(layout)}
	if d.panel.err != nil {
		s.body = layout.Blocks(layout.Warning("Cannot read the request: " + d.panel.err.Error()))
	}
	var toggle []string
	if d.shownRequest() != "" {
		words := "Show details"
		if d.panel.payload {
			words = "Hide details"
		}
		toggle = []string{d.paintHint(hint{d.keys.Key(keymap.Details), words})}
	}
	_, ink := d.mark(row)
	switch request := d.request(); {
	case request != nil:
		s.head = d.requestHead(row, request, layout)
		if request.Hidden {
			toggle = append(toggle, layout.Prose("The agent shows no prompt of its own until this is answered or handed back.", d.theme.Muted)...)
		}
		s.tail = layout.Blocks(toggle, d.siblings(row), layout.Facts(&row.Session))
	case row.Record != nil:
		s.head = []string{paint.Spread(ink.Paint(page.Ending(row.Record.Ending)), d.theme.Muted.Paint(d.age(row.Since)+" ago"), layout.Width)}
		s.head = slices.Concat(s.head, layout.Record(row.Record), layout.Blocks(d.caption(row.Record.Tool, row.Summary)))
		s.tail = layout.Blocks(toggle)
	default:
		s.head = append([]string{paint.Spread(ink.Paint(stateWords(row)), d.theme.Muted.Paint(d.age(row.Since)), layout.Width)}, layout.Status(&row.Session)...)
		s.tail = layout.Blocks(toggle, layout.Facts(&row.Session))
	}
	return s
}

// caption names an ended request, in the place that an open one has its heading.
func (d *dashboard) caption(tool, summary string) []string {
	if content, read := d.panel.content(); read && content.Kind != model.KindUnknown {
		return []string{d.theme.Strong.Paint(paint.Line(tool))}
	}
	return []string{d.theme.Strong.Paint(paint.Line(summary))}
}

func stateWords(row *roster.Row) string {
	if row.Refused {
		return "Refused report"
	}
	return cmp.Or(map[model.State]string{
		model.StateWaiting:     "Waiting in its pane",
		model.StateFailed:      "Failed",
		model.StateOrphan:      "Orphan",
		model.StateDone:        "Done",
		model.StateWorking:     "Working",
		model.StateIdle:        "Idle",
		model.StateQuarantined: "Quarantined",
	}[row.State], "Needs attention")
}

func (d *dashboard) requestHead(row *roster.Row, request *model.Request, layout page.Layout) []string {
	name := map[model.Kind]string{model.KindQuestion: "Question", model.KindPlan: "Plan", model.KindUnknown: model.UnknownRequest}[request.Kind]
	spans := []paint.Span{{Text: cmp.Or(name, paint.Line(request.Tool)), Ink: d.theme.Strong}}
	if request.Subagent != "" {
		spans = append(spans, paint.Span{Text: " from " + paint.Line(request.Subagent), Ink: d.theme.Variable})
	}
	status := "waiting " + d.age(request.Opened)
	if state := d.answers[d.selectedRef()]; state != nil && state.unconfirmed {
		status = "unconfirmed"
	} else if state != nil {
		status = "sending…"
	}
	if count := len(row.Requests); count > 1 {
		at := slices.IndexFunc(row.Requests, func(r model.Request) bool { return r.ID == request.ID })
		status = fmt.Sprintf("%d of %d · %s", at+1, count, status)
	}

	head := paint.Wrap(layout.Width, spans...)
	if last := len(head) - 1; paint.Width(head[last]+status) < layout.Width {
		head[last] = paint.Spread(head[last], d.theme.Muted.Paint(status), layout.Width)
	}
	if !request.Answerable {
		head = append(head, layout.Warning(cmp.Or(request.Blocked, "answer it in its pane"))...)
	}
	return head
}

// siblings lists the session's requests, when it has several.
func (d *dashboard) siblings(row *roster.Row) []string {
	if len(row.Requests) < 2 {
		return nil
	}
	var lines []string
	for _, request := range row.Requests[:min(len(row.Requests), maxSiblings)] {
		pointer := "  "
		if request.ID == d.cursor().request {
			pointer = d.theme.Key.Paint("› ")
		}
		lines = append(lines, pointer+d.theme.Variable.Paint(paint.Line(cmp.Or(request.Subagent, "main")))+"  "+paint.Line(request.Summary))
	}
	if rest := len(row.Requests) - maxSiblings; rest > 0 {
		lines = append(lines, d.theme.Muted.Paint(fmt.Sprintf("  and %d more", rest)))
	}
	return lines
}

// emptyBox stands in for the detail when nothing is selected, and says what to do next.
func (d *dashboard) emptyBox(room area) []string {
	title, words := d.emptyWords()
	layout := d.layout(room.width, room.height)
	if layout.Dense {
		words, _, _ = strings.Cut(words, "\n")
	}
	lines := layout.Blocks(layout.Prose(title, d.theme.Strong), layout.Prose(words, d.theme.Muted))
	return paint.Box{Ink: d.theme.Border, Width: room.width}.Around(lines, room.height)
}

func (d *dashboard) emptyWords() (title, words string) {
	switch {
	case !slices.ContainsFunc(d.links, func(l *link) bool { return l.live }):
		return "Waiting for the bridge", ""
	case d.filter.Value() != "":
		return "Nothing matches the filter", "Press " + d.keys.Key(keymap.Back) + " to clear it."
	case d.view == viewQuarantine:
		return "Quarantine is empty", "Sessions that died in mid-turn, and reports that no known agent sent, are kept here for you to inspect."
	case d.view == viewHistory:
		return "No request has ended yet", "Each one will be listed here, with how it ended and who ended it."
	case d.rows.Total(model.SectionIdle) > 0:
		return "Nothing needs you", "Every session is idle. Press " + d.keys.Key(keymap.Idle) + " to list them."
	default:
		return "No sessions yet", "Run `agenttui install` once, then start an agent in any terminal.\n\nTo look around first, run `agenttui demo`. If a session does not appear, `agenttui doctor` says why."
	}
}
