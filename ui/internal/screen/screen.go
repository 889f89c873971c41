// Package screen says what a screen of the dashboard is, and what it is given.
// The screens themselves are the packages in ../screens.
package screen

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/notice"
	"github.com/agenttui/agenttui/ui/internal/operation"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// Screen is a view or a dialog on the stack. It reads the store, and owns
// everything else that it shows. The router calls only the top screen, and one
// that lets the screen beneath show through calls that one in turn.
type Screen interface {
	// Sync follows the store after each message, and starts any calls that are due.
	// While it is under a dialog, a screen must not change what is selected.
	Sync(underDialog bool) tea.Cmd
	// View returns exactly room.Height lines.
	View(f *Frame, room Area) []string
	// Actions lists all that the screen can do, including what is off now.
	// A key goes to the first action that has it.
	Actions() []Action
}

// View is a screen with a tab in the header. It lasts as long as the dashboard does.
type View interface {
	Screen
	HintChooser
	// Selected returns the selected row, or nil, for the screens that open over the view.
	Selected() *rowset.Row
	// Count is the number on the tab: what would be missed by not looking.
	Count(current bool) int
	// Leave is called when another view takes its place.
	Leave()
}

// RequestView is a view in which the selected row may be shown with one of its requests.
type RequestView interface {
	// SelectedRequest returns the open request that is shown, or nil.
	SelectedRequest() *model.Request
}

// Modal is a screen that takes every key, so that not even help or quit works in it.
type Modal interface {
	Screen
	Modal()
}

// Closer is a screen that must know when it leaves the stack, by whatever way.
type Closer interface {
	// Closed is called once. It must not change the stack.
	Closed()
}

// TextTaker is a screen that takes text.
type TextTaker interface {
	// Type is offered each key that no action has, and reports whether it took it.
	// midWord says that the key followed the last command as fast as the letters of a word do.
	Type(key tea.KeyMsg, midWord bool) bool
}

// HintChooser is a screen that leaves most of its actions to the palette, which is every screen but a [Modal] one.
type HintChooser interface {
	// Hints returns the actions that matter now, most useful first. The footer shows the first few that are not off.
	Hints() []keymap.Binding
}

// Remarker is a view that may have a few words to say beside its tab.
type Remarker interface {
	// Remark returns painted words, or nothing.
	Remark() string
}

// FooterEditor is a screen whose text is typed in the footer.
type FooterEditor interface {
	FooterText(width int) string
}

// Env is what a screen is given. The router replaces the settings when they change,
// so a screen reads them each time and keeps no copy.
type Env struct {
	Store  *store.Store
	Stack  *Stack
	Loop   *loop.Loop
	Notice *notice.Notice
	// Operations are the long work that screens have started, which outlasts them.
	Operations *operation.List
	// Clipboard copies text, and says in a notice that it has copied what.
	Clipboard func(what, text string) tea.Cmd
	// Away tells the bridges that nobody sees the dashboard, until back is called.
	Away func() (back func())
	Settings
}

// Settings are the options that screens read.
type Settings struct {
	Theme *paint.Theme
	Keys  *keymap.Map
	// The rest are those of ui.Options.
	Start         func(ctx context.Context, folder string) error
	Launch        func(ctx context.Context, session model.NewSession, progress func(step string)) error
	Agents        func() []model.Agent
	MainCheckout  func(folder string) string
	PastSessions  func(ctx context.Context) ([]model.PastSession, error)
	Resume        func(ctx context.Context, session model.PastSession) error
	Installed     func() bool
	QuitAfterJump bool
}

// NewEnv returns an environment with an empty store and stack, and no colour.
func NewEnv(ctx context.Context) *Env {
	l := loop.New(ctx)
	n := notice.New(l)
	return &Env{Store: store.New(l, n), Stack: &Stack{}, Loop: l, Notice: n, Operations: operation.NewList(l), Settings: Settings{Theme: &paint.Theme{}, Keys: &keymap.Map{}}}
}

// Sync follows each message. It starts the calls that are due, the store's and then the top screen's.
func (e *Env) Sync() tea.Cmd { return tea.Batch(e.Store.Drafts.Sync(), e.Stack.Top().Sync(false)) }

// Layout returns the room for a page inside a box that fills an area.
func (e *Env) Layout(box Area) page.Layout {
	return page.Layout{Theme: e.Theme, Width: box.Width - paint.BoxMargin, Dense: box.Height < DenseBelow}
}

// Empty draws the box that stands in for rows, and says why there are none. A low one has only the first paragraph.
func (e *Env) Empty(room Area, title, words string) []string {
	layout := e.Layout(room)
	if layout.Dense {
		words, _, _ = strings.Cut(words, "\n")
	}
	lines := layout.Blocks(layout.Prose(title, layout.Strong), layout.Prose(words, layout.Muted))
	return paint.Box{Ink: layout.Border, Width: room.Width}.Around(lines, room.Height)
}

// Hint paints a binding's key and its words for the footer.
func (e *Env) Hint(binding keymap.Binding) string {
	return e.Theme.Hint(e.Keys.Key(binding), binding.Hint)
}
