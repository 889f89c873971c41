// Package readonly is the read-only preset: a table of programs, and the flags that keep them harmless.
//
// The table lists what is allowed, never what is not. A flag is in it only if it is
// harmless both on GNU systems and on macOS.
package readonly

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// Result is what the preset makes of one command.
type Result struct {
	// Covered says that the command changes nothing, and reads no more than Files and Trees.
	Covered bool
	// Why says what keeps a program of the table from being covered, such as a flag.
	Why string
	// Files are the files and folders that it names, from the command's folder.
	// A word that git may take as either a branch or a file is among them.
	Files []string
	// Trees are the folders of which it prints what any file holds, hidden ones included.
	// Each is in Files too, and may turn out to be a plain file.
	Trees []string
}

// Check looks a command up by its Program and its Expanded arguments.
func Check(command shell.Command) Result {
	entry := lookUp(command.Program)
	if entry == nil {
		return Result{}
	}
	c := call{program: entry, name: command.Program, args: command.Expanded, splits: command.Splits}
	if err := c.read(); err != nil {
		return Result{Why: c.name + ": " + err.Error()}
	}
	c.readsTrees(command.Found...)
	return Result{Covered: true, Files: c.files, Trees: c.trees}
}

func tables() [][]program {
	return [][]program{builtins, fileTools, searchTools, scriptTools, gitTools, githubTools, developerTools}
}

func lookUp(name string) *program {
	for _, table := range tables() {
		if entry := named(table, name); entry != nil {
			return entry
		}
	}
	return nil
}

func named(table []program, name string) *program {
	for i := range table {
		if has(table[i].names, name) {
			return &table[i]
		}
	}
	return nil
}

// A program is one row of the table. Its lists are words with spaces between them.
type program struct {
	names string
	// subcommands are chosen by the first argument. The other fields apply when none is.
	subcommands []program

	flags    string // take no value
	optional string // take a value only if it is attached, as in --color=never
	numbers  string // take a number
	texts    string // take text that names no file
	paths    string // take the name of a file that is read
	// needs are flags of which one must be given.
	needs string
	// counts says that a number is a flag, as in head -5.
	counts bool
	// oneDash says that flags are words, as Go's are: one dash or two, and never in a cluster.
	oneDash bool
	// anyOrder says that a flag after an operand is a flag on every system. Most macOS tools take it as a file.
	anyOrder bool

	operands operands
	// check says what the lists cannot. It runs last.
	check func(*call) error
}

// operands says what the arguments that are not flags stand for.
type operands int

const (
	none        operands = iota
	text                 // not files, or left for check to sort out
	files                // standard input if there are none
	filesOrHere          // the command's folder if there are none
	unparsed             // check gets every argument, flags and words that are not known included
)

// A call is a command while it is being read.
type call struct {
	*program
	name   string
	args   []string
	splits bool

	given []flag
	words []string // the operands
	// dashes is how many operands come before "--", or -1 without one.
	dashes       int
	files, trees []string
}

var errUnknown = errors.New("an argument is not known until the line runs")

func notCovered(word string) error { return fmt.Errorf("%s is not in the read-only preset", word) }

func (c *call) read() error {
	for len(c.args) > 0 {
		sub := named(c.subcommands, c.args[0])
		if sub == nil {
			break
		}
		c.program, c.name, c.args = sub, c.name+" "+c.args[0], c.args[1:]
	}
	if len(c.subcommands) > 0 && len(c.args) > 0 && c.operands == none && !strings.HasPrefix(c.args[0], "-") {
		return notCovered(c.args[0])
	}
	if c.operands != unparsed {
		if err := c.readByTable(); err != nil {
			return err
		}
	}
	if c.check == nil {
		return nil
	}
	return c.check(c)
}

func (c *call) readByTable() error {
	if c.hasUnknown() {
		return errUnknown
	}
	if err := c.parse(); err != nil {
		return err
	}
	switch {
	case c.operands == none && len(c.words) > 0:
		return notCovered(c.words[0])
	case c.needs != "" && !c.got(c.needs):
		return fmt.Errorf("only read-only with %s", strings.Join(strings.Fields(c.needs), " or "))
	case c.operands == files:
		c.reads(c.words...)
	case c.operands == filesOrHere:
		c.reads(orHere(c.words)...)
	}
	return nil
}

func (c *call) hasUnknown() bool { return c.splits || slices.ContainsFunc(c.args, isUnknown) }

func isUnknown(word string) bool { return !shell.IsKnown(word) }

func (c *call) reads(names ...string) {
	for _, name := range names {
		if name != "" && name != "-" && name != "/dev/null" {
			c.files = append(c.files, name)
		}
	}
}

func (c *call) readsTrees(names ...string) {
	from := len(c.files)
	c.reads(names...)
	c.trees = append(c.trees, c.files[from:]...)
}

func orHere(names []string) []string {
	if len(names) == 0 {
		return []string{"."}
	}
	return names
}

// has reports whether a word is in a list.
func has(list, word string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// only reports whether a word is made of the given characters, and is not empty.
func only(word, characters string) bool { return word != "" && strings.Trim(word, characters) == "" }

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)
