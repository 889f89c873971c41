// Package steer has the actions that interrupt, end and rename a session.
package steer

import (
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Actions returns the actions on the session that a browser has selected.
func Actions(*browser.Browser) []screen.Action { return nil }
