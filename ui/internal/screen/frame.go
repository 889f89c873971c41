package screen

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

const (
	// DenseBelow is the height under which a box gives up its blank lines.
	DenseBelow = 10
	// WheelLines is how far one step of the mouse wheel scrolls a text.
	WheelLines = 3
)

// Area is a part of the terminal, in cells.
type Area struct{ X, Y, Width, Height int }

// Split returns the first height lines of the area, and the rest.
func (a Area) Split(height int) (upper, lower Area) {
	return Area{a.X, a.Y, a.Width, height}, Area{a.X, a.Y + height, a.Width, a.Height - height}
}

// SplitAcross returns the first width columns of the area, and the rest.
func (a Area) SplitAcross(width int) (left, right Area) {
	return Area{a.X, a.Y, width, a.Height}, Area{a.X + width, a.Y, a.Width - width, a.Height}
}

// Beside joins the drawings of two areas of one height. It reuses left.
func Beside(left, right []string) []string {
	for i, line := range right {
		left[i] += line
	}
	return left
}

func (a Area) contains(mouse tea.MouseMsg) bool {
	return mouse.X >= a.X && mouse.X < a.X+a.Width && mouse.Y >= a.Y && mouse.Y < a.Y+a.Height
}

// Shown is what a deciding key would act on, and how it is shown. Whenever it
// changes, the key guard counts its time on screen afresh.
type Shown struct {
	Row     rowset.ID
	Request model.RequestID
	Zoomed  bool
	// Choice is what else the key depends on, such as the palette's entry.
	Choice string
}

// Frame is what the router needs to know about one drawing. Screens fill it in as they draw.
type Frame struct {
	Shown Shown
	// Legible says that enough of what is shown is on screen to judge it.
	Legible bool

	clicks, wheels []target
}

type target struct {
	Area
	click func()
	wheel func(steps int)
}

// Reset makes the frame ready for the next drawing.
func (f *Frame) Reset() {
	clear(f.clicks[:cap(f.clicks)]) // or they would keep a closed screen in memory
	clear(f.wheels)
	*f = Frame{clicks: f.clicks[:0], wheels: f.wheels[:0]}
}

// OnClick says what a click in an area does. The mouse must never decide.
func (f *Frame) OnClick(area Area, click func()) {
	f.clicks = append(f.clicks, target{Area: area, click: click})
}

// OnWheel says what the wheel does in an area, over anything said of that area before.
func (f *Frame) OnWheel(area Area, wheel func(steps int)) {
	f.wheels = append(f.wheels, target{Area: area, wheel: wheel})
}

// DropClicks makes all that has been drawn so far ignore clicks.
func (f *Frame) DropClicks() { f.clicks = f.clicks[:0] }

// Point passes a press of the mouse to what was drawn under it.
func (f *Frame) Point(mouse tea.MouseMsg) {
	under := func(targets []target, act func(target)) {
		for _, t := range slices.Backward(targets) {
			if t.contains(mouse) {
				act(t)
				return
			}
		}
	}
	switch mouse.Button {
	case tea.MouseButtonLeft:
		under(f.clicks, func(t target) { t.click() })
	case tea.MouseButtonWheelUp:
		under(f.wheels, func(t target) { t.wheel(-1) })
	case tea.MouseButtonWheelDown:
		under(f.wheels, func(t target) { t.wheel(1) })
	default:
	}
}
