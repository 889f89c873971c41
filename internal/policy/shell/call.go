package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// changeTheShell are the builtins after which a later command, or a variable, may not be what it seems.
var changeTheShell = []string{
	"alias", "unalias", "hash", "enable", "disable", "trap", "shopt", "setopt", "unsetopt", "set", "unset", "read", "mapfile", "readarray",
	"getopts", "let", "pushd", "popd", "chdir", "break", "continue", "return", "export", "declare", "typeset", "local", "readonly",
}

// call adds a simple command, as it would run in one state.
func (r *reader) call(call *syntax.CallExpr, redirects []*syntax.Redirect, s state) outcome {
	before := len(r.line.Commands)
	for _, assignment := range call.Assigns {
		switch {
		case !isPlainAssignment(assignment):
			r.cannotFollow("it sets an array, or adds to a variable", assignment, s)
		case len(call.Args) == 0:
			s = r.assign(s, assignment.Name.Value, r.value(assignment, s))
		default:
			r.exported(assignment, s)
		}
	}
	cmd := Command{Dir: s.dir, Piped: r.piped}
	words := r.words(call.Args, s)
	for _, redirect := range redirects {
		r.redirect(&cmd, redirect, s)
	}
	cmd.Substituted = r.since(before)
	return r.run(cmd, words, s)
}

func isPlainAssignment(a *syntax.Assign) bool {
	return a.Name != nil && a.Index == nil && a.Array == nil && !a.Append
}

func (r *reader) value(assignment *syntax.Assign, s state) string {
	if assignment.Value == nil {
		return ""
	}
	return r.absoluteHome(r.word(assignment.Value, s))
}

// exported returns the value of a variable that goes into a program's environment.
func (r *reader) exported(assignment *syntax.Assign, s state) string {
	value := r.value(assignment, s)
	r.checkExport(assignment.Name.Value, value)
	return value
}

func (r *reader) checkExport(name, value string) {
	if !isHarmless(name, value) {
		r.doubt("it sets " + name + ", which can change what a program does")
	}
}

// run completes a command from its words, and adds it with any that it would start.
func (r *reader) run(cmd Command, words []word, s state) outcome {
	words = r.unwrap(&cmd, words)
	if cmd.Name == "git" {
		words = r.gitOptions(&cmd, words)
	}
	cmd.Args, cmd.Expanded = texts(words), expanded(words)
	cmd.Splits = slices.ContainsFunc(words, func(w word) bool { return w.splits })
	if cmd.Program == "cd" {
		return r.changeFolder(cmd, s)
	}
	script, isScript := scriptOf(cmd)
	cmd.Script, cmd.Neutral = isScript, isNeutral(cmd)
	r.add(cmd)
	switch {
	case isScript:
		r.doubt(cmd.Name + " runs a script")
		r.script(script, s)
	case cmd.Name == "find":
		r.foundCommands(cmd, words, s)
	case cmd.Neutral:
	case slices.Contains(changeTheShell, cmd.Name), cmd.Name == "printf" && len(cmd.Args) > 0 && strings.HasPrefix(cmd.Args[0], "-v"):
		r.doubt(cmd.Name + " changes the shell")
	case cmd.Name == "source" || cmd.Name == ".":
		s.variables = nil
	}
	return unchanged(states{s})
}

func (r *reader) add(cmd Command) {
	if !r.budget.Admit(cmd) {
		r.stopAtLimit()
		return
	}
	r.line.Commands = append(r.line.Commands, cmd)
}

func isNeutral(cmd Command) bool {
	switch cmd.Program {
	case "":
		return true
	case "cat":
		return len(cmd.Args) == 0 && len(cmd.Reads) == 0 && cmd.Input != "" && IsKnown(cmd.Input)
	case "set":
		return len(cmd.Args) > 0 && !slices.ContainsFunc(cmd.Args, func(arg string) bool { return !isHarmlessSetting(arg) })
	default:
		return false
	}
}

// isHarmlessSetting reports whether an argument of set only makes a script stop sooner, or print itself.
func isHarmlessSetting(arg string) bool {
	return arg == "pipefail" || len(arg) > 1 && startsWithAny(arg, "-+") && strings.Trim(arg[1:], "euxo") == ""
}

func startsWithAny(text, characters string) bool { return strings.IndexAny(text, characters) == 0 }

func (r *reader) changeFolder(cmd Command, s state) outcome {
	if len(cmd.Args) == 0 {
		cmd.Args, cmd.Expanded = []string{"~"}, []string{"~"}
	}
	cmd.Neutral = true
	r.add(cmd)
	moved := s
	moved.dir = r.folder(s.dir, cmd.Expanded[0])
	if moved.dir == "" || len(cmd.Expanded) > 1 || len(cmd.Wrappers) > 0 || startsWithAny(cmd.Expanded[0], "-+") {
		moved.dir = ""
		r.doubt("the folder that cd goes to is not known")
	}
	return outcome{ok: states{moved}, failed: states{s}}
}

// folder returns where a path leads from dir, as cd reads it, or "" if that is not known.
func (r *reader) folder(dir, path string) string {
	if rest, fromHome := cutHome(path); fromHome {
		dir, path = r.start.Home, "."+rest
	}
	switch {
	case !IsKnown(path):
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case dir == "", len(dir) > maxFolderBytes:
		return ""
	default:
		return filepath.Join(dir, path)
	}
}

// scriptOf returns the script that a command gives to a shell, and reports whether it gives one.
func scriptOf(cmd Command) (string, bool) {
	if cmd.Name == "eval" {
		return strings.Join(cmd.Args, " "), true
	}
	if !slices.Contains(shells, cmd.Name) && cmd.Name != "su" {
		return "", false
	}
	if at := indexOfOption(cmd.Args, "c"); at >= 0 && at+1 < len(cmd.Args) {
		return cmd.Args[at+1], true
	}
	return cmd.Input, cmd.RunsInput() && !slices.Contains(cmd.Args, "--version")
}

func (r *reader) redirect(cmd *Command, redirect *syntax.Redirect, s state) {
	if redirect.N != nil && !isNumber(redirect.N.Value) {
		r.doubt("a redirection sets a variable")
	}
	if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
		cmd.Input = r.hereDocument(redirect, s)
		return
	}
	target := r.word(redirect.Word, s)
	switch isCopy := redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut; {
	case redirect.Op == syntax.WordHdoc:
		cmd.Input = target.text + "\n"
	case isCopy && (target.text == "-" || isNumber(target.text)):
	case slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr"}, target.text):
	case redirect.Op == syntax.RdrIn:
		cmd.Reads = append(cmd.Reads, target.values...)
	case redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll || redirect.Op == syntax.RdrInOut:
		cmd.Writes = append(cmd.Writes, target.values...)
	default:
		cmd.Writes, cmd.Overwrites = append(cmd.Writes, target.values...), append(cmd.Overwrites, target.values...)
	}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
