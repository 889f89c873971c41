// Package skippathsearch stops the clipboard package, which Bubbles' textarea brings,
// from searching PATH for four programs at every start. A slow folder on PATH would
// delay every hook, and we never use that package: copying is done by OSC 52.
//
// Package hide empties PATH before the search, and this one puts it back right after.
package skippathsearch

import (
	_ "github.com/atotto/clipboard" // so that its init comes before ours

	"github.com/agenttui/agenttui/internal/sys/skippathsearch/hide"
)

func init() { hide.Undo() }
