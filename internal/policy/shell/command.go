package shell

import (
	"slices"
	"strings"
)

// Unknown stands, in a word, for what only running the line would tell.
const Unknown = "…"

// Command is one simple command of a line, seen through its wrappers. For git,
// the options before the subcommand have been taken out too.
type Command struct {
	// Program is as written, and Name is its last part: ./bin/rails and rails.
	// Both are empty for a statement that only redirects.
	Program, Name string
	// Args have lost their quotes, and known variables are filled in. Patterns are as written.
	Args []string
	// Expanded is Args as the program would get them, with each pattern replaced by the files that it matches.
	Expanded []string
	// Splits says that an argument that is not known may turn into several, or none.
	Splits bool
	// Found are the folders from which find hands it any file. They stand for those files in its arguments.
	Found []string
	// Dir is the folder that it runs in, or empty if that is not known.
	Dir string
	// Input is its here-document or here-string.
	Input string
	// Reads and Writes are the files that it is redirected from and to.
	Reads, Writes []string
	// Overwrites are those of Writes that lose what they held, as with > and not with >>.
	Overwrites []string
	// Piped are the commands before it in its pipeline. Substituted are those in its words and redirections.
	Piped, Substituted []Command
	// Wrappers are the programs, such as timeout, that it is run through.
	Wrappers []string
	// Elevator is the one of them, such as sudo, that runs it as another user.
	Elevator string
	// Neutral marks what only prepares for other commands: cd, set -e, or cat with nothing but a here-document.
	Neutral bool
	// Script says that its arguments or its input are a script, whose commands follow it in the line.
	Script bool
}

var (
	shells       = []string{"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"}
	interpreters = []string{"python", "python3", "node", "perl", "ruby", "php", "pwsh", "iex", "Invoke-Expression"}
)

// Interprets reports whether a program is a shell or an interpreter.
func Interprets(name string) bool {
	return slices.Contains(shells, name) || slices.Contains(interpreters, name)
}

// IsKnown reports whether a word has no part that only running the line would tell.
func IsKnown(word string) bool { return !strings.Contains(word, Unknown) }

// IsOption reports whether an argument is written as an option. A lone dash is not.
func IsOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// Operands returns the arguments that are not options.
func (c Command) Operands() []string {
	return slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// RunsInput reports whether the command takes its standard input as a program.
func (c Command) RunsInput() bool {
	if slices.Contains(shells, c.Name) {
		options := countOptions(c.Args, "oO")
		script := c.Args[options:]
		return len(script) == 0 || script[0] == "/dev/stdin" || indexOfOption(c.Args[:options], "s") >= 0
	}
	return Interprets(c.Name) && (len(c.Operands()) == 0 || c.Args[0] == "-")
}

// RunsSubstitution reports whether the command may take another's output as its program.
func (c Command) RunsSubstitution() bool {
	if !Interprets(c.Name) && c.Name != "eval" && c.Name != "source" && c.Name != "." {
		return false
	}
	operands := c.Operands()
	return len(operands) == 0 || operands[0] == Unknown || operands[0] == pipePath
}

// countOptions counts the leading options and assignments, with their values.
// valued has the letters of the options that take the next word.
func countOptions(args []string, valued string) (count int) {
	for count < len(args) && (strings.HasPrefix(args[count], "-") || strings.Contains(args[count], "=")) {
		if option := args[count]; count+1 < len(args) && len(option) == 2 && option[0] == '-' && strings.Contains(valued, option[1:]) {
			count++
		}
		count++
	}
	return count
}

// indexOfOption finds one of the short options in letters, alone or in a cluster.
func indexOfOption(args []string, letters string) int {
	return slices.IndexFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, letters)
	})
}
