package policy

import (
	"slices"
	"strings"
)

var (
	// textFirst take a pattern or a program, not a path, as their first operand.
	textFirst = []string{"grep", "egrep", "rg", "sed", "awk", "jq", "yq"}
	// pathsOnly take nothing but paths, which need not exist yet.
	pathsOnly = []string{"rm", "mkdir", "touch", "cp", "mv", "ln", "tee", "cat", "cd"}
	// textOnly open none of their operands.
	textOnly = []string{"echo", "printf", "tr"}
)

// likelyPaths guesses which arguments of a program are paths.
func likelyPaths(program string, args []string, env Env) (paths []string) {
	switch {
	case slices.Contains(textOnly, program):
		return nil
	case slices.Contains(textFirst, program):
		args = withoutText(args)
	}
	for _, arg := range args {
		if slices.Contains(pathsOnly, program) && !strings.HasPrefix(arg, "-") {
			paths = append(paths, arg)
		} else if path := pathIn(arg); looksLikePath(path, env) {
			paths = append(paths, path)
		}
	}
	return paths
}

// withoutText leaves out a pattern or a program, which is the value of each -e, or else the first operand.
func withoutText(args []string) (rest []string) {
	hasText := slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-e") || strings.HasPrefix(arg, "-f") || strings.HasPrefix(arg, "--file") || strings.HasPrefix(arg, "--regexp")
	})
	for i, arg := range args {
		switch {
		case strings.HasPrefix(arg, "-e") || i > 0 && args[i-1] == "-e":
		case !hasText && !strings.HasPrefix(arg, "-"):
			hasText = true
		default:
			rest = append(rest, arg)
		}
	}
	return rest
}

// pathIn returns the part of an argument that would be a path, as in --file=PATH, of=PATH, -oPATH and curl's @PATH.
func pathIn(arg string) string {
	if name, value, ok := strings.Cut(arg, "="); ok && !strings.Contains(name, "/") {
		arg = value
	} else if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' && strings.ContainsAny(arg, "/.") {
		arg = arg[2:]
	}
	return strings.TrimPrefix(arg, "@")
}

func looksLikePath(text string, env Env) bool {
	if top, isAbsolute := strings.CutPrefix(text, "/"); isAbsolute {
		// A pattern such as /^func/ or a route such as /api/users begins with no real folder.
		top, _, _ = strings.Cut(top, "/")
		return !strings.Contains(text, "\n") && (top == "*" || env.Exists("/"+top))
	}
	isMessage := strings.Contains(text, "\n") || strings.Contains(text, " ") && !strings.Contains(text, "/")
	return !isMessage && !strings.HasPrefix(text, "-") && !strings.Contains(text, "://")
}
