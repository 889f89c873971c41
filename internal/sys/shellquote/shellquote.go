// Package shellquote writes arguments as a line for a shell.
package shellquote

import "strings"

// Word quotes one argument, for any POSIX shell and for fish. Backslashes and
// dollars go outside the quotes: fish reads the first inside them, and some
// agents expand $NAME before any shell does.
func Word(arg string) string {
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`, `$`, `'\$'`).Replace(arg) + "'"
}

// Line joins arguments, and quotes those that a shell could read as anything else.
func Line(argv ...string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		if words[i] = arg; arg == "" || strings.Trim(arg, plain) != "" {
			words[i] = Word(arg)
		}
	}
	return strings.Join(words, " ")
}

const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+%"
