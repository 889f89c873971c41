package timeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// spacedFrom is the least height at which blank lines are worth more than the lines that they push out.
const spacedFrom = 16

// detail is the panel for the selected entry.
type detail struct {
	env    *screen.Env
	entry  *entry
	scroll scroll.View
	// latest is how the entry's latest call ended, which the journal has. It is nil for a turn.
	latest       *ending
	reconnection store.Reconnection

	text    scroll.Text
	laidFor layoutKey
}

// ending is one reading of a call's record and its input. They are nil until they have been read.
type ending struct {
	request model.RequestID
	record  *model.Record
	input   *model.Detail
	err     error
}

// layoutKey is all that the text depends on.
type layoutKey struct {
	entry  *entry
	latest *ending
	layout page.Layout
}

// follow shows an entry, which may be nil, and reads its latest call if that is another or its bridge was lost.
func (d *detail) follow(to *entry) tea.Cmd {
	if to == nil || d.entry == nil || to.ref() != d.entry.ref() {
		d.scroll.Top()
		d.latest = nil
	}
	if d.entry = to; to == nil || len(to.Calls) == 0 {
		return nil
	}
	retry := d.reconnection.Happened(d.env.Store, to.row.Machine) && d.latest != nil && d.latest.input == nil
	if !retry && d.latest != nil && d.latest.request == to.Calls[0].Request {
		return nil
	}
	asked, client := &ending{request: to.Calls[0].Request}, d.env.Store.Machine(to.row.Machine).Client
	d.latest = asked
	return loop.Call(d.env.Loop, func(ctx context.Context) (*ending, error) {
		read := &ending{request: asked.request}
		record, err := client.Record(ctx, read.request)
		if err != nil {
			return read, err
		}
		read.record = &record
		if input, err := client.Detail(ctx, read.request); err == nil { // without it there is still the summary
			read.input = &input
		}
		return read, nil
	}, func(read *ending, err error) tea.Cmd {
		if d.latest == asked {
			d.latest, read.err = read, err
		}
		return nil
	})
}

// command returns that of the latest call, once it has been read. A summary may be cut short, so it will not do.
func (d *detail) command() string {
	if d.latest == nil || d.latest.input == nil {
		return ""
	}
	return d.latest.input.Content.Command
}

// message returns the whole of an undelivered message, once it has been read.
func (d *detail) message() string {
	if d.latest == nil || d.latest.input == nil {
		return ""
	}
	return d.latest.input.Content.Text
}

// draw shows the entry. session is its row, or what stands for that.
func (d *detail) draw(f *screen.Frame, room screen.Area, session *rowset.Row) []string {
	layout, e := d.env.Layout(room), d.entry
	layout.Dense = room.Height < spacedFrom
	if key := (layoutKey{e, d.latest, layout}); key != d.laidFor {
		d.laidFor, d.text = key, d.describe(layout)
	}
	title := layout.Strong.Paint(page.NameOf(e.row, "").String())
	var gone string
	if !session.Alive {
		gone = "session ended"
	}
	f.OnWheel(room, func(steps int) { d.scroll.Scroll(steps * screen.WheelLines) })
	window := d.scroll.Show(d.text, max(room.Height-2, 0))
	return paint.Box{
		Title: paint.Dotted(title, layout.Muted.Paint(paint.Dotted(paint.Line(e.Branch), paint.Line(string(e.Agent)), gone))),
		Note:  layout.Muted.Paint(window.Note()), Ink: layout.Border, Width: room.Width,
	}.Around(window.Lines, room.Height)
}

func (d *detail) describe(l page.Layout) scroll.Text {
	e := d.entry
	sign, ink := mark(l.Theme, e.Kind)
	heading := ink.Paint(sign+" "+what(e.Kind, e.Count)) + l.Muted.Paint(" "+clock(e.Time, d.env.Loop.Now()))
	if len(e.Calls) > 0 {
		if e.Count == 1 {
			heading = paint.Dotted(heading, paint.Line(e.Calls[0].Rule))
		}
		return slices.Concat(scroll.Lines(heading), d.calls(l))
	}
	if e.Changes != nil && e.Changes.Files > 0 {
		heading = paint.Spread(heading, strings.TrimSpace(page.Count(e.Changes.Files, "file")+" "+l.LineCounts(e.Changes.Added, e.Changes.Removed)), l.Width)
	}
	facts := l.Facts(&model.Session{Cwd: e.Cwd, Usage: e.Usage})
	return slices.Concat(scroll.Lines(heading), l.Item(l.Accent.Paint("› "), e.Task, l.Muted), l.Parts(messageOf(l, e), scroll.Lines(facts...)))
}

func messageOf(l page.Layout, e *entry) scroll.Text {
	var cause string
	switch e.Kind {
	case model.TimelineFinished:
		if e.Message == "" {
			return l.Item("", "Its agent reported no last message.", l.Muted)
		}
		return l.Markdown(e.Message)
	case model.TimelineDied:
		cause = "Its process died before the turn ended."
	case model.TimelineExited:
		cause = "The session ended without saying that its turn had."
	default:
		return l.Item("", e.Message, "")
	}
	text := l.Item("", cause, l.Muted)
	if e.Message != e.Task {
		text = append(text, l.Item(l.Muted.Paint("Its last step was "), e.Message, "")...)
	}
	return text
}

// calls is all about an entry's one call, or else a line for each of its latest and then how the last of them ended.
func (d *detail) calls(l page.Layout) scroll.Text {
	e, read := d.entry, d.latest
	var outcome scroll.Text
	switch {
	case read.err != nil:
		outcome = scroll.Lines(l.Warning("Cannot read how it ended: " + read.err.Error())...)
	case read.record != nil:
		record := *read.record
		record.Time = record.Time.Add(e.skew)
		lines := l.Record(&record)
		if len(lines) > 0 && lines[0] == "" {
			lines = lines[1:]
		}
		outcome = scroll.Lines(lines...)
	}
	if read.input != nil && read.record.Outcome.IsSteering() {
		return l.Parts(l.Steered(read.input.Content), outcome)
	}
	if e.Count == 1 && read.input != nil && read.input.Content.Command != "" {
		return l.Parts(l.Request(*read.input), outcome)
	}
	var lines []string
	for _, call := range e.Calls {
		at := l.Muted.Paint(clock(call.Time.Add(e.skew), d.env.Loop.Now())) + "  "
		lines = append(lines, paint.Spread(at+paint.Line(call.Summary), l.Muted.Paint(paint.Cut(paint.Line(call.Rule), l.Width/3)), l.Width))
	}
	if more := e.Count - len(e.Calls); more > 0 {
		lines = append(lines, l.Muted.Paint(fmt.Sprintf("and %d more, which History lists", more)))
	}
	if e.Count > 1 && outcome != nil {
		outcome = slices.Concat(scroll.Lines(l.Strong.Paint("The latest")), outcome)
	}
	return l.Parts(scroll.Lines(lines...), outcome)
}
