// Package shell reads a line of Bash into the commands that it would run. It runs nothing.
package shell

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
	// Dir is the folder that it runs in, or empty if that is not known.
	Dir string
	// Input is its here-document or here-string.
	Input string
	// Reads and Writes are the files that it is redirected from and to.
	Reads, Writes []string
	// Piped are the commands before it in its pipeline. Substituted are those in its words and redirections.
	Piped, Substituted []Command
	// Elevator is the program, such as sudo, that runs it as another user.
	Elevator string
}
