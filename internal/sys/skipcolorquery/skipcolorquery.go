// Package skipcolorquery stops Bubble Tea's init from asking the terminal for its
// background colour, which stalls every subcommand for 5 s on a terminal that
// does not answer. The dashboard asks for itself.
//
// It works because Go initialises this package first: keep its imports to
// lipgloss alone, and its import path sorting before Bubble Tea's.
package skipcolorquery

import "github.com/charmbracelet/lipgloss"

func init() { lipgloss.SetHasDarkBackground(true) }
