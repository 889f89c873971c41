// Package shell reads a line of Bash into the commands that it would run. It
// runs nothing: it follows cd and plain variables through the syntax tree, and
// says so when it meets something that it cannot follow.
//
// Agents also run their lines in zsh, so what the two shells read differently counts as not known.
package shell

import (
	"errors"

	"mvdan.cc/sh/v3/syntax"
)

// maxScriptDepth bounds scripts within scripts, as in sh -c.
const maxScriptDepth = 4

// Start is where a line begins to run. A folder that is not known is empty.
type Start struct {
	Dir, Home string
	// List returns the names in a folder, in order.
	List func(folder string) []string
	// Exists reports whether there is anything at a path. One that ends in a slash must be a folder.
	Exists func(path string) bool
}

// Line is all that a line of shell would run.
type Line struct {
	// Commands has each command once for every folder and every value of a loop that it may run with.
	Commands []Command
	// Listed are the folders in which its patterns look for names.
	Listed []string
	// Doubt says why the line may do more than its commands show, if it may.
	Doubt string
	// Invalid and OverLimit say that the line, or a script in it, could not be read. Either is a doubt too.
	Invalid, OverLimit bool
}

// Read returns the commands of a line.
func (b *Budget) Read(source string, start Start) Line {
	r := reader{start: start, parser: syntax.NewParser(), budget: b}
	r.script(source, state{dir: start.Dir})
	return r.line
}

// reader gathers a line as it walks the tree.
type reader struct {
	start  Start
	parser *syntax.Parser
	budget *Budget
	line   Line
	// depth counts the scripts around the present statement, and piped are the commands that it gets its input from.
	depth int
	piped []Command
}

func (r *reader) script(source string, from state) {
	r.parseAndRead(source, from)
	// Only a parser could tell which # begins a comment, so the script is read both ways.
	if ended := withCommentsEnded(source); ended != source {
		wasInvalid := r.line.Invalid
		r.parseAndRead(ended, from)
		r.line.Invalid = wasInvalid
	}
}

func (r *reader) parseAndRead(source string, from state) {
	if !r.spend(commandWork + min(len(source), maxScriptBytes)) {
		return
	}
	file, err := parse(r.parser, source)
	switch {
	case errors.Is(err, errOverLimit) || r.depth > maxScriptDepth:
		r.stopAtLimit()
	case err != nil:
		r.line.Invalid = true
		r.doubt("it is not valid shell syntax")
	default:
		r.doubt(whyMisread(source))
		r.depth++
		r.list(file.Stmts, states{from})
		r.depth--
	}
}

func (r *reader) doubt(why string) {
	if r.line.Doubt == "" {
		r.line.Doubt = why
	}
}

func (r *reader) stopAtLimit() {
	r.line.OverLimit = true
	r.doubt("it is too long or too deeply nested")
}

// spend reports whether there is room for more work.
func (r *reader) spend(work int) bool {
	if r.budget.work += work; r.budget.IsSpent() {
		r.stopAtLimit()
	}
	return !r.budget.IsSpent()
}

// since returns the commands that were found after the line had this many.
func (r *reader) since(count int) []Command {
	return r.line.Commands[count:len(r.line.Commands):len(r.line.Commands)]
}
