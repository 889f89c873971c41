// Package placeholder fills in a custom command's arguments, such as "{cwd}", from a session.
package placeholder

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/setup/tomlfile"
)

// Template is a program and its arguments, with placeholders in them.
type Template [][]Part

// Part is a piece of an argument: either Text, or the Name of a placeholder.
type Part struct{ Text, Name string }

// Parse reads an argument list. "{{" and "}}" stand for the braces themselves.
func Parse(argv []string) (Template, error) {
	if len(argv) == 0 || strings.TrimSpace(argv[0]) == "" {
		return nil, errors.New(`want a program and its arguments, such as ["lazygit", "-p", "{cwd}"]`)
	}
	template := make(Template, len(argv))
	for i, arg := range argv {
		parts, err := parseArgument(arg)
		switch name := firstName(parts); {
		case err != nil:
			return nil, err
		case name != "" && i == 0:
			return nil, fmt.Errorf("the program cannot come from {%s}; a path such as ./test.sh starts in the session's folder", name)
		case name != "" && isShellLine(argv, i):
			return nil, fmt.Errorf(`the shell would run what is in {%s}; write "$%s" in its place`, name, variable(name))
		}
		template[i] = parts
	}
	return template, nil
}

func parseArgument(arg string) (parts []Part, err error) {
	const literal = "for a brace itself write {{ or }}"
	if strings.Contains(arg, "\x00") {
		return nil, errors.New("an argument cannot hold a NUL byte")
	}
	for rest := arg; rest != ""; {
		at := strings.IndexAny(rest+"{", "{}")
		switch name, after, closed := strings.Cut(rest[1:], "}"); {
		case at > 0:
			parts, rest = append(parts, Part{Text: rest[:at]}), rest[at:]
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"):
			parts, rest = append(parts, Part{Text: rest[:1]}), rest[2:]
		case rest[0] == '}' || !closed:
			return nil, fmt.Errorf("%q has a %c with no partner; %s", arg, rest[0], literal)
		case !slices.Contains(Names(), strings.ToLower(name)):
			others := "there are {" + strings.Join(Names(), "}, {") + "}, and " + literal
			return nil, fmt.Errorf("{%s} is no placeholder; %s", name, tomlfile.DidYouMean(name, Names(), others))
		default:
			parts, rest = append(parts, Part{Name: strings.ToLower(name)}), after
		}
	}
	return parts, nil
}

func firstName(parts []Part) string {
	for _, part := range parts {
		if part.Name != "" {
			return part.Name
		}
	}
	return ""
}

// isShellLine reports whether the argument at an index is what a shell's -c runs, as in "bash -lc LINE".
func isShellLine(argv []string, at int) bool {
	isShell := func(arg string) bool {
		return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "fish"}, filepath.Base(arg))
	}
	for at--; at > 0 && strings.HasPrefix(argv[at], "-"); at-- {
		if !strings.HasPrefix(argv[at], "--") && strings.Contains(argv[at], "c") {
			return slices.ContainsFunc(argv[:at], isShell)
		}
	}
	return false
}

// fill returns the arguments. A value is never read again, so nothing in it can be a placeholder.
func (t Template) fill(values values) (argv []string, err error) {
	afterDashes := false
	for _, parts := range t {
		var arg strings.Builder
		for i, part := range parts {
			text := part.Text
			if part.Name != "" {
				if text, err = values.get(part.Name, i == 0, afterDashes); err != nil {
					return nil, err
				}
			}
			arg.WriteString(text)
		}
		// Any other word after "--" may be a second program, with flags of its own.
		if firstName(parts) == "" {
			afterDashes = arg.String() == "--"
		}
		argv = append(argv, arg.String())
	}
	return argv, nil
}
