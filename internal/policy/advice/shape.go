package advice

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// shape says where a command's words can be cut to make a rule. In the zero
// shape they cannot: any shorter rule would allow nearly anything.
type shape struct {
	// verb counts the words that say what it does, as in `go test` or `npm run build`.
	verb int
	// wide counts the words of a wider rule that is not reckless, if there is one.
	wide int
	// task says that the wider rule covers the project's own tasks, as `npm run` does.
	task bool
	// grave says that the verb is for a person to choose, and is never proposed.
	grave bool
}

// behind returns the shape of a command that has n more words in front.
func (s shape) behind(n int) shape {
	if s.verb > 0 {
		s.verb += n
	}
	if s.wide > 0 {
		s.wide += n
	}
	return s
}

func shapeOf(words []string) shape {
	if len(words) == 0 || strings.HasPrefix(words[0], "-") {
		return shape{}
	}
	name := nameOf(words[0])
	switch {
	case slices.Contains(shells, name):
		return scriptShape(words)
	case slices.Contains(interpreters, name):
		return interpreterShape(words)
	case slices.Contains(singlePurpose, name):
		return shape{verb: 1}
	case slices.Contains(openEnded, name):
		return shape{}
	case slices.Contains(runners, name):
		return runnerShape(words, 1)
	case slices.Contains(groups, name):
		return groupShape(name, words, 1)
	case slices.Contains(nested, name):
		return nestedShape(name, words)
	default:
		return unknownShape(words)
	}
}

// nameOf drops a program's folder and version: /usr/bin/python3.12 is python, and tsx@4 is tsx.
func nameOf(program string) string {
	name, _, _ := strings.Cut(path.Base(program), "@")
	if name == "podman" {
		return "docker"
	}
	if bare := strings.TrimRight(name, "0123456789."); bare != "" {
		return bare
	}
	return name
}

// scriptShape is for a program that runs the file that it is given.
func scriptShape(words []string) shape {
	if len(words) < 2 || strings.HasPrefix(words[1], "-") || strings.HasPrefix(words[1], "/dev/") {
		return shape{}
	}
	return shape{verb: 2, grave: true}
}

func interpreterShape(words []string) shape {
	switch {
	case len(words) > 2 && words[1] == "-m":
		return shapeOf(words[2:]).behind(2)
	case len(words) > 1 && slices.Contains(groups, path.Base(words[1])):
		return shapeOf(words[1:]).behind(1)
	default:
		return scriptShape(words)
	}
}

// runnerShape is for a command whose first n words run the rest.
func runnerShape(words []string, n int) shape {
	for n < len(words) && slices.Contains([]string{"--", "-y", "--yes", "--no-install", "--frozen", "--no-sync"}, words[n]) {
		n++
	}
	if n < len(words) && words[n] == "." { // the package in this folder, and not the shell's dot
		return shape{verb: n + 1}
	}
	return shapeOf(words[n:]).behind(n)
}

// groupShape is for a command whose first n words are the group.
func groupShape(group string, words []string, n int) shape {
	n = skipFlags(words, n)
	if n >= len(words) || !isWord(words[n]) {
		return shape{}
	}
	command, n := group+" "+words[n], n+1
	switch {
	case slices.Contains(openEnded, command):
		return shape{}
	case slices.Contains(runners, command):
		return runnerShape(words, n)
	case slices.Contains(groups, command):
		return groupShape(command, words, n)
	case slices.Contains(taskRunners, command):
		return taskShape(words, n)
	default:
		return shape{verb: n, grave: isGrave(command) || slices.Contains(interpreters, nameOf(words[n-1]))}
	}
}

func taskShape(words []string, n int) shape {
	if n >= len(words) || !isWord(words[n]) {
		return shape{}
	}
	if isGrave(words[n]) {
		return shape{verb: n + 1, grave: true}
	}
	return shape{verb: n + 1, wide: n, task: true}
}

func nestedShape(name string, words []string) shape {
	first := skipFlags(words, 1)
	last := first + 2
	if name == "gcloud" || name == "az" { // these nest to any depth
		last = len(words)
	}
	n := first
	for n < min(last, len(words)) && isWord(words[n]) {
		n++
	}
	if n < first+2 || slices.Contains(openEnded, name+" "+words[first]) {
		return shape{}
	}
	action := words[n-1]
	return shape{verb: n, grave: isGrave(name+" "+strings.Join(words[first:n], " ")) || action == "run"}
}

// unknownShape is for a program that no table has. Nothing says what else it can
// do, so all of it is proposed only if it is one of the project's scripts.
func unknownShape(words []string) shape {
	program := words[0]
	elsewhere := !filepath.IsLocal(program) || strings.HasPrefix(program, "~")
	switch {
	case len(words) > 1 && isWord(words[1]):
		s := shape{verb: 2, grave: elsewhere || isGrave(program+" "+words[1])}
		if !s.grave {
			s.wide = 1
		}
		return s
	case strings.Contains(program, "/") && !elsewhere:
		return shape{verb: 1, grave: isGrave(program)}
	default:
		return shape{verb: 1, grave: true}
	}
}

// skipFlags returns the index of the first word from n on that is no flag, or is one that may take a value.
func skipFlags(words []string, n int) int {
	for n < len(words) {
		switch {
		case slices.Contains(valueFlags, words[n]):
			n += 2
		case strings.HasPrefix(words[n], "--") && strings.Contains(words[n], "="):
			n++
		default:
			return n
		}
	}
	return n
}

// isWord reports whether an argument could be a subcommand or a task, unlike a flag or a path.
func isWord(arg string) bool {
	isOther := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_:", r)
	}
	return arg != "" && arg[0] != '-' && !strings.ContainsFunc(arg, isOther)
}

func isGrave(command string) bool {
	parts := strings.FieldsFunc(command, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Contains(graveCommands, command) ||
		slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(graveWords, strings.ToLower(part)) })
}
