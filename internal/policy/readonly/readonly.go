// Package readonly is the read-only preset: a table of programs, and the flags that keep them harmless.
package readonly

import "github.com/agenttui/agenttui/internal/policy/shell"

// Result is what the preset makes of one command.
type Result struct {
	// Covered says that the command changes nothing, and reads no more than Files and Trees.
	Covered bool
	// Why says what keeps a program of the table from being covered, such as a flag.
	Why string
	// Files are the files and folders that it names, from the command's folder.
	Files []string
	// Trees are the folders of which it prints what any file holds, hidden ones included.
	Trees []string
}

// Check looks a command up by its Program and its Expanded arguments.
func Check(shell.Command) Result { return Result{} }
