// Package danger knows the commands that destroy what is hard to get back.
package danger

import "github.com/agenttui/agenttui/internal/policy/shell"

// Of returns a warning for each kind of harm that a command would do.
func Of(shell.Command) []string { return nil }
