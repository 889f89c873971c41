package conversation

import (
	"fmt"
	"time"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/items"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// View implements [screen.Screen]. It leaves the frame with nothing shown for a key to decide.
func (r *reader) View(f *screen.Frame, room screen.Area) []string {
	layout := r.layout(room)
	inner := max(room.Height-2, 0)
	// These go beneath the rows, where their coming and going moves none.
	problem := r.loader.problem()
	below := append(remark(r.loader.note, layout.Muted, layout.Width, inner/4), remark(problem, layout.Urgent, layout.Width, inner/2)...)
	height := inner - len(below)

	lines := make([]string, 0, inner)
	places := r.list.show(layout, height)
	for _, place := range places {
		lines = append(lines, r.line(place))
	}
	if len(places) == 0 && problem == "" && r.list.thread.Loaded() && r.list.thread.Older() == "" {
		lines = append(lines, remark("Nothing has been said yet.", layout.Muted, layout.Width, height)...)
	}
	r.takeMouse(f, room, places)
	box := paint.Box{Title: r.heading(room.Width), Note: r.position(layout), Ink: layout.Accent, Width: room.Width}
	if len(lines) > 0 {
		lines = lines[:height]
	}
	lines = append(lines, below...)
	for i, line := range lines {
		lines[i] = paint.Fit(line, room.Width-2)
	}
	return box.Tight(lines, room.Height)
}

func (r *reader) layout(room screen.Area) items.Layout {
	row := r.env.Store.Rows.Find(r.row)
	layout := items.Layout{
		Layout: r.env.Layout(room), Skew: r.env.Store.Skew(r.row.Machine), Today: r.env.Loop.Now().Local().Format(time.DateOnly),
		TurnOver: screen.TurnOver(row),
	}
	layout.Width = max(layout.Width, 1)
	return layout
}

// remark wraps foreign text to at most limit lines, each with room for the cursor before it.
func remark(text string, ink paint.Ink, width, limit int) []string {
	if text == "" || limit <= 0 {
		return nil
	}
	lines, _ := paint.ParagraphsUpTo(paint.Line(text), width, limit)
	for i, line := range lines {
		lines[i] = " " + ink.Paint(line)
	}
	return lines
}

// line is one line of a row, after the cursor if it is on that row.
func (r *reader) line(place scroll.Place) string {
	list, theme := r.list, r.env.Theme
	laid, cursor := list.row(place.Item), " "
	switch row := list.rows[place.Item]; {
	case place.Item != list.feed.At || place.Line >= laid.own:
	case row.Run == nil && list.found == match{row.Entry, place.Line}:
		cursor = theme.Urgent.Paint("█")
	default:
		cursor = theme.Accent.Paint("▌")
	}
	return cursor + paint.Cut(laid.lines[place.Line], list.layout.Width)
}

// takeMouse lets the wheel scroll. A click selects a row, and another unfolds or folds it.
func (r *reader) takeMouse(f *screen.Frame, room screen.Area, places []scroll.Place) {
	feed := &r.list.feed
	f.OnWheel(room, func(steps int) { r.move(feed.Scroll, steps*screen.WheelLines) })
	for y, place := range places {
		f.OnClick(screen.Area{X: room.X, Y: room.Y + 1 + y, Width: room.Width, Height: 1}, func() {
			if action := r.unfoldAction(); feed.At == place.Item && place.Line == 0 && action.Off == "" {
				action.Run()
			}
			feed.At = place.Item
			feed.Stay()
		})
	}
}

// heading names the session, and says how it stands now.
func (r *reader) heading(width int) string {
	theme, state := r.env.Theme, r.env.Theme.Muted.Paint("exited")
	if row := r.env.Store.Rows.Find(r.row); row != nil {
		sign, ink := page.Mark(theme, row)
		state = ink.Paint(sign) + " " + theme.Muted.Paint(page.State(row))
	}
	if r.title == "" {
		return theme.Strong.Paint("Conversation")
	}
	return paint.Dotted(theme.Strong.Paint(paint.Cut(r.title, width/2)), "Conversation", state)
}

// position says what is being read, or else when the selected row happened and what is out of view.
func (r *reader) position(layout items.Layout) string {
	list, loader := r.list, r.loader
	switch {
	case loader.seek != nil && loader.seek.pages > 0:
		return layout.Busy.Paint(loader.seek.doing + "… " + page.Count(loader.seek.pages, "page"))
	case loader.busy && (list.Len() == 0 || loader.toEnd || loader.seek != nil):
		return layout.Busy.Paint("Reading…")
	}
	var words, below string
	if list.query != nil {
		words = layout.Match.Paint(paint.Cut(paint.Line(list.query.Words), layout.Width/4))
	}
	switch {
	case list.unseen > 0:
		below = layout.Badge.Paint(fmt.Sprintf(" ↓ %d new ", list.unseen))
	case list.thread.More || !list.feed.EndShows():
		below = layout.Muted.Paint("↓ more")
	}
	var above string
	if list.thread.Older() != "" || !list.feed.StartShows() {
		above = "↑ more"
	}
	return paint.Dotted(words, layout.Muted.Paint(paint.Dotted(layout.Time(list.selected().At), above)), below)
}
