package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

// wrapper is a program that runs the command after its own options.
type wrapper struct {
	name string
	// valued has the letters of the options that take the next word.
	valued string
	// harmless matches the options with which it changes nothing that matters. Without it, it always does.
	harmless []string
}

var wrappers = []wrapper{
	{"timeout", "ks", []string{"-k", "-s", "--kill-after=*", "--signal=*", "--foreground", "--preserve-status"}},
	{"nice", "n", []string{"-n", "-[0-9]*"}},
	{"time", "fo", []string{"-p"}},
	{"stdbuf", "eio", []string{"-[eio]*"}},
	{"env", "Cu", []string{}},
	{"command", "", []string{}},
	{"sudo", "CDghpRrTtUu", nil}, {"doas", "Cu", nil}, {"pkexec", "", nil}, {"run0", "Dgu", nil},
	{"xargs", "adEILnPs", nil}, {"ionice", "cn", nil}, {"watch", "n", nil}, {"exec", "a", nil}, {"nohup", "", nil},
	{"setsid", "", nil}, {"builtin", "", nil}, {"busybox", "", nil}, {"noglob", "", nil}, {"caffeinate", "tw", nil},
}

var elevators = []string{"sudo", "doas", "pkexec", "run0", "su"}

// unwrap names a command by the program that its wrappers run, and returns that program's arguments.
func (r *reader) unwrap(cmd *Command, words []word) []word {
	all := texts(words)
	for len(words) > 0 {
		cmd.Program, cmd.Name = words[0].text, filepath.Base(words[0].text)
		if !words[0].isPlain() || cmd.Program == "" {
			r.doubt("the name of a program is not known")
		}
		if slices.Contains(elevators, cmd.Name) {
			cmd.Elevator = cmd.Name
		}
		words, all = words[1:], all[1:]
		at := slices.IndexFunc(wrappers, func(w wrapper) bool { return w.name == cmd.Name })
		if at < 0 || cmd.Name == "command" && indexOfOption(all[:min(1, len(all))], "vV") == 0 { // that only looks a name up
			break
		}
		own := countOptions(all, wrappers[at].valued)
		if cmd.Name == "timeout" {
			own++ // the duration
		}
		if own >= len(words) {
			r.doubt(cmd.Name + " has no command that can be seen")
			break
		}
		r.checkWrapper(wrappers[at], cmd.Program, words[:own])
		cmd.Wrappers = append(cmd.Wrappers, cmd.Name)
		words, all = words[own:], all[own:]
	}
	return words
}

func (r *reader) checkWrapper(w wrapper, program string, own []word) {
	if w.harmless == nil || program != w.name {
		r.doubt("it runs a command through " + program)
	}
	for _, arg := range own {
		matches := func(pattern string) bool { ok, _ := filepath.Match(pattern, arg.text); return ok }
		name, value, isAssignment := strings.Cut(arg.text, "=")
		switch isOption := strings.HasPrefix(arg.text, "-"); {
		case !arg.isPlain(), isOption && !slices.ContainsFunc(w.harmless, matches), !isOption && isAssignment && w.name != "env":
			r.doubt("it runs a command through " + program + " " + arg.text)
		case !isOption && isAssignment:
			r.checkExport(name, value)
		}
	}
}

// gitOptions takes in the options before git's subcommand, and returns the words from there on.
func (r *reader) gitOptions(cmd *Command, words []word) []word {
	for len(words) > 1 && strings.HasPrefix(words[0].text, "-") {
		option, taken := words[0].text, 1
		switch option {
		case "--no-pager", "-P", "--no-optional-locks", "--literal-pathspecs":
		case "-C":
			r.enterForGit(cmd, words[1])
			taken++
		case "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source":
			taken++
			fallthrough
		default:
			r.doubt("git " + option + " can change what git runs, or where")
		}
		words = words[taken:]
	}
	return words
}

// enterForGit takes git -C as a cd for that one command.
func (r *reader) enterForGit(cmd *Command, folder word) {
	r.add(Command{Program: "cd", Name: "cd", Args: []string{folder.text}, Expanded: folder.values, Dir: cmd.Dir, Neutral: true})
	// The shell opens a redirection in its own folder. And to git, unlike cd, ".." after a link leads elsewhere.
	cmd.Dir = r.folder(cmd.Dir, folder.text)
	if cmd.Dir == "" || !folder.isPlain() || len(cmd.Reads) > 0 || strings.Contains(folder.text, "/..") {
		r.doubt("the folder that git -C goes to is not known")
	}
}
