package screen

import (
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Stack is the current view, and the screens that are open over it.
type Stack struct {
	// Views are in the order of their tabs.
	Views []View
	// Shared are the actions that work on every screen but a [Modal] one.
	Shared []Shared
	// Custom, if set, returns more of those, which come and go with the config.
	Custom func() []Action

	current int
	over    []Screen
	// covered is the view's selection as it was when a screen opened over it.
	covered struct {
		row     *rowset.Row
		request model.RequestID
	}
}

// Shared is an action that belongs to no screen.
type Shared struct {
	Action
	// WhyOff, if set, gives the action's Off each time that it is listed.
	WhyOff func() string
}

// Current returns the view at the bottom of the stack.
func (s *Stack) Current() View { return s.Views[s.current] }

// Top returns the screen that takes the keys.
func (s *Stack) Top() Screen {
	if len(s.over) > 0 {
		return s.over[len(s.over)-1]
	}
	return s.Current()
}

// Covered reports whether any screen is open over the view.
func (s *Stack) Covered() bool { return len(s.over) > 0 }

// Selection returns the view's selected row, or nil, and the open request that it is shown with. While the view
// is covered they stay as they were, so that all the screens over it are about one session even if that exits.
func (s *Stack) Selection() (*rowset.Row, model.RequestID) {
	if s.Covered() || len(s.Views) == 0 {
		return s.covered.row, s.covered.request
	}
	if view, asks := s.Current().(RequestView); asks && view.SelectedRequest() != nil {
		return s.Current().Selected(), view.SelectedRequest().ID
	}
	return s.Current().Selected(), ""
}

// WhyNotOne says why [Stack.Selection] is not all that a key would mean, if the view has marks or a fold.
// A screen over it that is no dialog, such as the review, is about the one row.
func (s *Stack) WhyNotOne() string {
	view, several := s.Current().(interface{ WhyNotOne() string })
	if !several || slices.ContainsFunc(s.over, func(screen Screen) bool { _, modal := screen.(Modal); return !modal }) {
		return ""
	}
	return view.WhyNotOne()
}

// Show closes every screen, and goes to the view at this index.
func (s *Stack) Show(index int) {
	if s.CloseAll(); index != s.current {
		s.Current().Leave()
	}
	s.current = index
}

// Open puts a screen on top.
func (s *Stack) Open(screen Screen) {
	s.covered.row, s.covered.request = s.Selection()
	s.over = append(s.over, screen)
}

// Raise brings the open screens of one kind to the top, in their order, and reports whether there were any.
func (s *Stack) Raise(is func(Screen) bool) bool {
	raised := slices.DeleteFunc(slices.Clone(s.over), func(screen Screen) bool { return !is(screen) })
	s.over = append(slices.DeleteFunc(s.over, is), raised...)
	return len(raised) > 0
}

// Close takes a screen off the stack with any above it, unless it has been closed already.
func (s *Stack) Close(screen Screen) {
	if at := slices.Index(s.over, screen); at >= 0 {
		s.closeFrom(at)
	}
}

// CloseAll leaves only the view.
func (s *Stack) CloseAll() { s.closeFrom(0) }

func (s *Stack) closeFrom(at int) {
	for _, screen := range slices.Backward(s.over[at:]) {
		if closer, ok := screen.(Closer); ok {
			closer.Closed()
		}
	}
	s.over = slices.Delete(s.over, at, len(s.over))
}

// ActionsOn returns every action that a key can reach while a screen is on top.
func (s *Stack) ActionsOn(screen Screen) []Action {
	if _, modal := screen.(Modal); modal {
		return screen.Actions()
	}
	return s.WithShared(screen.Actions())
}

// WithShared appends the shared actions, as they stand now, to a screen's own.
func (s *Stack) WithShared(actions []Action) []Action {
	actions = slices.Grow(actions, len(s.Shared))
	for _, shared := range s.Shared {
		if shared.WhyOff != nil {
			shared.Off = shared.WhyOff()
		}
		actions = append(actions, shared.Action)
	}
	if s.Custom != nil {
		actions = append(actions, s.Custom()...)
	}
	return actions
}
