package screen

import "slices"

// Stack is the current view, and the screens that are open over it.
type Stack struct {
	// Views are in the order of their tabs.
	Views []View
	// Shared are the actions that work on every screen but a [Modal] one.
	Shared []Shared

	current int
	over    []Screen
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

// Show closes every screen, and goes to the view at this index.
func (s *Stack) Show(index int) {
	if index != s.current {
		s.Current().Leave()
	}
	s.current, s.over = index, nil
}

// Open puts a screen on top.
func (s *Stack) Open(screen Screen) { s.over = append(s.over, screen) }

// Close takes a screen off the stack with any above it, unless it has been closed already.
func (s *Stack) Close(screen Screen) {
	if at := slices.Index(s.over, screen); at >= 0 {
		s.over = slices.Delete(s.over, at, len(s.over))
	}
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
	return actions
}
