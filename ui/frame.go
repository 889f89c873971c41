package ui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

const (
	minWidth, minHeight = 30, 9
	// sideBySideFrom is the least width at which the detail goes beside the lists.
	sideBySideFrom = 100
	maxListWidth   = 90
	// denseBelow is the height under which a page gives up its blank lines.
	denseBelow = 10
	// minBoxHeight is a frame and one line.
	minBoxHeight = 3
)

// area is a part of the screen, in cells.
type area struct{ x, y, width, height int }

func (a area) holds(mouse tea.MouseMsg) bool {
	return mouse.X >= a.x && mouse.X < a.x+a.width && mouse.Y >= a.y && mouse.Y < a.y+a.height
}

// target is something that can be clicked.
type target struct {
	area
	click func()
}

// drawn is the latest frame, and what keys and clicks need to know about it.
type drawn struct {
	frame string
	// legible says that the selected request is on screen, and whole that all of it is.
	legible, whole bool
	// previewOnly says that the preview has left no room for the detail.
	previewOnly   bool
	hiddenBelow   int
	dialogClipped bool
	pageLines     int
	listRows      int
	lists         area
	targets       []target
	// rows holds the lines of this frame's rows, and lastRows those of the one before.
	rows, lastRows map[rowLook][]string
	// agesChangeAt is when the frame's ages need drawing again.
	agesChangeAt time.Time
}

func (d *dashboard) draw() {
	clear(d.drawn.lastRows)
	d.drawn = drawn{targets: d.drawn.targets[:0], rows: d.drawn.lastRows, lastRows: d.drawn.rows}
	if d.width < minWidth || d.height < minHeight {
		d.drawn.frame = d.theme.Frame([]string{paint.Cut("Too small; make it larger", d.width)})
		return
	}
	var shape *form
	if d.dialog != nil {
		shape = d.form(d.width)
	}
	top, bottom := append([]string{d.header()}, d.banners()...), d.footer(shape)
	body := area{0, len(top), d.width, d.height - len(top) - len(bottom)}
	d.drawn.frame = d.theme.Frame(slices.Concat(top, d.body(body, shape), bottom))
	if d.filter.editing {
		d.drawn.legible = false
	}
}

// layout is the room for a page inside a box of this size.
func (d *dashboard) layout(boxWidth, boxHeight int) page.Layout {
	return page.Layout{Theme: d.theme, Width: boxWidth - paint.BoxMargin, Dense: boxHeight < denseBelow, Squeeze: d.panel.zoomed}
}

func (d *dashboard) body(room area, shape *form) []string {
	switch {
	case d.help.open:
		return d.helpBox(room)
	case shape == nil:
		return d.panels(room, d.side)
	case shape.standsIn && room.height >= 2*denseBelow:
		return d.panels(room, d.dialogBox)
	}
	upper, lower := room, room
	lower.height = min(len(shape.lines)+2, room.height-minBoxHeight)
	if upper.height -= lower.height; shape.standsIn || lower.height < minBoxHeight {
		return d.dialogBox(room)
	}
	lines := append(d.panels(upper, d.side), d.dialogBox(lower)...)
	return append(lines, make([]string, room.height-len(lines))...)
}

// form is how the open dialog looks at this width.
func (d *dashboard) form(width int) *form {
	layout := d.layout(width, d.height-4)
	shape := d.dialog.form(d, layout)
	if shape.why != "" {
		shape.lines, shape.focus = append(layout.Warning(shape.why), shape.lines...), 0
	}
	return &shape
}

func (d *dashboard) dialogBox(room area) []string {
	shape, inner := d.form(room.width), room.height-2
	from := max(shape.focus-inner+1, 0)
	d.drawn.dialogClipped = len(shape.lines) > inner
	box := paint.Box{
		Title: d.theme.Urgent.Paint(shape.title), Ink: d.theme.Urgent, Width: room.width,
		Note: d.theme.Muted.Paint(moreNote(from, len(shape.lines)-from-inner)),
	}
	return box.Around(shape.lines[from:], room.height)
}

// panels draws the lists, with side beside them where there is room and else below.
func (d *dashboard) panels(room area, side func(area) []string) []string {
	switch {
	case d.rowAt(0) == nil && d.view != viewSessions:
		return d.emptyBox(room)
	case d.panel.zoomed, d.dialog != nil && room.height < denseBelow:
		return d.detailBox(room)
	case room.width >= sideBySideFrom:
		left, right := room, room
		left.width = min(room.width*45/100, maxListWidth)
		right.x, right.width = left.width, room.width-left.width
		lines := d.lists(left, true)
		for i, line := range side(right) {
			lines[i] += line
		}
		return lines
	default:
		upper, lower := room, room
		upper.height = room.height * 45 / 100
		lines := d.lists(upper, false)
		lower.y, lower.height = room.y+len(lines), room.height-len(lines)
		return append(lines, side(lower)...)
	}
}

// side draws the detail, and the preview if that is open.
func (d *dashboard) side(room area) []string {
	row := d.selected()
	switch {
	case row == nil:
		return d.emptyBox(room)
	case !d.previewing(), room.height < 2*denseBelow && d.dialog != nil && d.request() != nil:
		return d.detailBox(room)
	case room.height < 2*denseBelow:
		d.drawn.previewOnly = true
		return d.previewBox(room)
	default:
		upper, lower := room, room
		upper.height = room.height * 2 / 5
		lower.height -= upper.height
		return append(d.detailBox(upper), d.previewBox(lower)...)
	}
}

// age puts the time since then in words, and notes when to draw again: each
// second while seconds show, and seldom otherwise.
func (d *dashboard) age(then time.Time) string {
	age, step := d.now.Sub(then), time.Second
	if age >= time.Minute {
		step = 15 * time.Second
	}
	if next := d.now.Truncate(step).Add(step); d.drawn.agesChangeAt.IsZero() || next.Before(d.drawn.agesChangeAt) {
		d.drawn.agesChangeAt = next
	}
	return page.Age(age)
}
