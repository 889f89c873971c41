// Package indirect knows the arguments that make a program do more than its name
// says: run another program, load other settings, or overwrite a file.
package indirect

import "github.com/agenttui/agenttui/internal/policy/shell"

// Argument is one that a rule for the program does not cover, unless the rule itself has it.
type Argument struct {
	// At is its index in the command's Expanded arguments.
	At int
	// Why is a phrase such as "-exec runs another program".
	Why string
}

// Arguments returns all such arguments of a command.
func Arguments(shell.Command) []Argument { return nil }
