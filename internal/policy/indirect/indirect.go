// Package indirect knows the arguments that make a program do more than its name
// says: run another program, load other settings, or overwrite a file.
//
// Its table lists what is known to do so, and so it can miss a flag. It narrows a rule
// that the user wrote, and never allows anything.
package indirect

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// Argument is one that a rule for the program does not cover, unless the rule itself has it.
type Argument struct {
	// At is its index in the command's Expanded arguments.
	At int
	// Why is a phrase such as "-exec runs another program".
	Why string
}

// Arguments returns all such arguments of a command, in order.
// One that is not known is among them wherever it could turn out to be a flag.
func Arguments(command shell.Command) []Argument {
	if has("echo true false : basename dirname", command.Name) {
		return nil
	}
	s := scan{args: command.Expanded, splits: command.Splits}
	s.command(command.Name, 0)
	slices.SortStableFunc(s.found, func(a, b Argument) int { return a.At - b.At })
	return slices.CompactFunc(s.found, func(a, b Argument) bool { return a.At == b.At })
}

// A program is one row of the table. Several rows may apply to a command. Its lists are words with spaces between them.
type program struct {
	names string
	// under are the subcommands that the row is for, or "" for all.
	under string
	style style

	// The flags to report, by what they do.
	runs, loads, writes, lifts, skips, rewrites string
	// unless says that a value makes one of those flags ordinary.
	unless func(flag, value string) bool
	// words are operands that run another program, such as the "run" of git bisect.
	words string

	// texts take a value and plain take none. They serve only to tell a value from a flag, so neither list need be whole.
	texts, plain string
	// check reports what the lists cannot. It runs last.
	check func(*scan)
}

// style says how a program reads its flags. Without any, it takes -abc as three flags and --name only in full.
type style int

const (
	abbreviates   style = 1 << iota // --exe is --exec
	oneDash                         // -name is --name, and there are no clusters
	anySpelling                     // -script-shell and --scriptShell are --script-shell
	endsAtDashes                    // what follows "--" is not for the program itself
	endsAtOperand                   // nor is what follows its first operand
)

const (
	runsProgram    = " runs another program"
	loadsCode      = " loads other code or settings"
	writesFile     = " overwrites a file"
	liftsLimit     = " gives it more access to this machine"
	skipsChecks    = " skips the project's checks"
	rewritesCommit = " replaces a commit"
)

// rowsFor returns the rows that apply to a command, with the general one last.
func rowsFor(name string, args []string) []*program {
	if strings.HasPrefix(name, "python3.") {
		name = "python3"
	}
	var rows []*program
	for _, table := range [][]program{goTools, gitTools, buildTools, systemTools} {
		for i := range table {
			if row := &table[i]; has(row.names, name) && row.isFor(args) {
				rows = append(rows, row)
			}
		}
	}
	return append(rows, &general)
}

func (p *program) isFor(args []string) bool {
	if p.under == "" {
		return true
	}
	// After a leading flag, or under a group such as "docker compose", any word may be the subcommand.
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && !has("buildx compose container", args[0]) {
		args = args[:1]
	}
	return slices.ContainsFunc(args, func(arg string) bool { return has(p.under, arg) })
}

// effect returns what the first flag of the row that matches does, or "".
func (p *program) effect(matches func(listed string) bool) string {
	for _, kind := range []struct{ flags, effect string }{
		{p.runs, runsProgram}, {p.loads, loadsCode}, {p.writes, writesFile}, {p.lifts, liftsLimit}, {p.skips, skipsChecks}, {p.rewrites, rewritesCommit},
	} {
		for listed := range strings.FieldsSeq(kind.flags) {
			if matches(listed) {
				return kind.effect
			}
		}
	}
	return ""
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

func isUnknown(word string) bool { return !shell.IsKnown(word) }
