package policy

import (
	"path/filepath"
	"slices"
	"strings"
)

const warnDelete = "deletes recursively"

var (
	shells       = []string{"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"}
	interpreters = []string{"python", "python3", "node", "perl", "ruby", "php", "pwsh", "iex", "Invoke-Expression"}
	downloaders  = []string{"curl", "wget", "fetch", "http", "xh", "iwr", "irm", "Invoke-WebRequest", "Invoke-RestMethod"}
	elevators    = []string{"sudo", "doas", "pkexec", "run0", "su"}
	// textFirst take a pattern or a program, not a path, as their first operand.
	textFirst = []string{"grep", "egrep", "rg", "sed", "awk", "jq", "yq"}
	// pathsOnly take nothing but paths, which need not exist yet.
	pathsOnly = []string{"rm", "mkdir", "touch", "cp", "mv", "ln", "tee", "cat", "cd"}
	// textOnly open none of their operands.
	textOnly = []string{"echo", "printf", "tr", "eval"}
)

// wrappers run the command that follows their own options. The letters are the
// options that take a value.
var wrappers = map[string]string{
	"sudo": "CDghpRrTtUu", "doas": "Cu", "pkexec": "", "run0": "Dgu", "env": "Cu", "xargs": "adEILnPs",
	"timeout": "ks", "nice": "n", "ionice": "cn", "stdbuf": "eio", "time": "fo", "watch": "n", "exec": "a",
	"nohup": "", "setsid": "", "command": "", "builtin": "", "busybox": "",
}

// command is a simple command, seen through its wrappers.
type command struct {
	name string
	args []string
	// elevator is the program, such as sudo, that runs it as another user.
	elevator string
}

func newCommand(words []string) command {
	var cmd command
	for len(words) > 0 {
		cmd.name, cmd.args = filepath.Base(words[0]), words[1:]
		if cmd.name == "command" && hasOption(cmd.args[:min(len(cmd.args), 1)], "vV") {
			break // it only looks the name up
		}
		if slices.Contains(elevators, cmd.name) {
			cmd.elevator = cmd.name
		}
		valued, wraps := wrappers[cmd.name]
		if !wraps {
			break
		}
		if words = skipOptions(cmd.args, valued); cmd.name == "timeout" && len(words) > 0 {
			words = words[1:] // the duration
		}
	}
	return cmd
}

// skipOptions drops leading options and assignments. valued has the letters
// of the options that take the next word.
func skipOptions(args []string, valued string) []string {
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=")) {
		if option := args[0]; len(args) > 1 && len(option) == 2 && option[0] == '-' && strings.Contains(valued, option[1:]) {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// hasOption reports whether args have one of the short options in letters, alone
// or in a cluster, or one of the long ones.
func hasOption(args []string, letters string, long ...string) bool {
	for _, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		isCluster := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		switch {
		case arg == "--":
			return false
		case slices.Contains(long, name), isCluster && strings.ContainsAny(name, letters):
			return true
		}
	}
	return false
}

func (c command) operands() []string {
	return slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

func (c command) interprets() bool {
	return slices.Contains(shells, c.name) || slices.Contains(interpreters, c.name)
}

// runsInput reports whether the command takes its standard input as a program.
func (c command) runsInput() bool {
	if !c.interprets() {
		return false
	}
	if slices.Contains(shells, c.name) {
		script := skipOptions(c.args, "oO")
		return len(script) == 0 || script[0] == "/dev/stdin" || hasOption(c.args, "s")
	}
	return len(c.operands()) == 0 || c.args[0] == "-"
}

// runsSubstitution reports whether the command may take another's output as its program.
func (c command) runsSubstitution() bool {
	operands := c.operands()
	runs := c.interprets() || slices.Contains([]string{"eval", "source", "."}, c.name)
	return runs && (len(operands) == 0 || operands[0] == unknownText)
}

func (f *findings) checkCommand(c command, depth int) {
	if c.elevator != "" {
		f.warn("runs as another user, with " + c.elevator)
	}
	switch {
	case c.name == "rm" && hasOption(c.args, "rR", "--recursive"), c.name == "rimraf",
		strings.EqualFold(c.name, "Remove-Item") && hasOption(c.args, "", "-Recurse", "-recurse"):
		f.warn(warnDelete)
	case c.name == "find":
		f.checkFind(c.args, depth)
	case c.name == "git":
		f.checkGit(skipOptions(c.args, "Cc"))
	case c.name == "eval":
		f.checkScript(strings.Join(c.args, " "), depth+1)
	case slices.Contains(shells, c.name) || c.name == "su":
		if at := slices.IndexFunc(c.args, func(arg string) bool { return hasOption([]string{arg}, "c") }); at >= 0 && at+1 < len(c.args) {
			f.checkScript(c.args[at+1], depth+1)
			return
		}
	}
	f.checkArguments(c)
}

func (f *findings) checkArguments(c command) {
	switch {
	case slices.Contains(textOnly, c.name):
	case slices.Contains(pathsOnly, c.name):
		for _, path := range c.operands() {
			f.checkPath(path)
		}
	case slices.Contains(textFirst, c.name):
		for _, arg := range afterText(c.args) {
			f.checkArgument(arg)
		}
	default:
		for _, arg := range c.args {
			f.checkArgument(arg)
		}
	}
}

// afterText returns the operands that follow a pattern or a program, which is
// the value of each -e, or else the first operand.
func afterText(args []string) []string {
	var operands []string
	hasText := false
	for i, arg := range args {
		if strings.HasPrefix(arg, "-e") {
			hasText = true
		} else if !strings.HasPrefix(arg, "-") && (i == 0 || args[i-1] != "-e") {
			operands = append(operands, arg)
		}
	}
	if hasText || len(operands) == 0 {
		return operands
	}
	return operands[1:]
}

func (f *findings) checkFind(args []string, depth int) {
	if slices.Contains(args, "-delete") {
		f.warn(warnDelete)
	}
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" })
	if at < 0 || depth >= maxScriptDepth {
		return
	}
	each := newCommand(args[at+1:])
	if each.name == "rm" {
		f.warn(warnDelete)
	}
	f.checkCommand(each, depth+1)
}

// checkGit takes git's subcommand and its arguments.
func (f *findings) checkGit(words []string) {
	if len(words) == 0 {
		return
	}
	args := words[1:]
	hasRefspec := func(sign string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return len(arg) > 1 && strings.HasPrefix(arg, sign) })
	}
	switch words[0] {
	case "push":
		if hasOption(args, "f", "--force", "--force-with-lease", "--mirror") || hasRefspec("+") {
			f.warn("force push: rewrites remote history")
		}
		if hasOption(args, "d", "--delete", "--prune") || hasRefspec(":") {
			f.warn("deletes a remote branch or tag")
		}
	case "reset":
		if hasOption(args, "", "--hard") {
			f.warn("discards uncommitted changes")
		}
	case "clean":
		if hasOption(args, "f", "--force") && !hasOption(args, "n", "--dry-run") {
			f.warn("deletes untracked files")
		}
	case "rm":
		if hasOption(args, "r") && !hasOption(args, "n", "--cached", "--dry-run") {
			f.warn(warnDelete)
		}
	}
}
