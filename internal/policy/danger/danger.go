// Package danger knows the commands that destroy what is hard to get back.
package danger

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

const deletesTree = "deletes recursively"

// Of returns a warning for each kind of harm that a command would do.
func Of(c shell.Command) []string {
	switch {
	case c.Name == "rm" && hasOption(c.Args, "rR", "--recursive"), c.Name == "rimraf",
		strings.EqualFold(c.Name, "Remove-Item") && hasOption(c.Args, "", "-Recurse", "-recurse"),
		c.Name == "find" && findDeletes(c.Args):
		return []string{deletesTree}
	case c.Name == "git" && len(c.Args) > 0:
		return ofGit(c.Args[0], c.Args[1:])
	}
	return nil
}

func findDeletes(args []string) bool {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" })
	return slices.Contains(args, "-delete") || at >= 0 && at+1 < len(args) && strings.HasSuffix("/"+args[at+1], "/rm")
}

func ofGit(subcommand string, args []string) (warnings []string) {
	hasRefspec := func(sign string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return len(arg) > 1 && strings.HasPrefix(arg, sign) })
	}
	switch {
	case subcommand == "push":
		if hasOption(args, "f", "--force", "--force-with-lease", "--mirror") || hasRefspec("+") {
			warnings = append(warnings, "force push: rewrites remote history")
		}
		if hasOption(args, "d", "--delete", "--prune") || hasRefspec(":") {
			warnings = append(warnings, "deletes a remote branch or tag")
		}
	case subcommand == "reset" && hasOption(args, "", "--hard"):
		return []string{"discards uncommitted changes"}
	case subcommand == "clean" && hasOption(args, "f", "--force") && !hasOption(args, "n", "--dry-run"):
		return []string{"deletes untracked files"}
	case subcommand == "rm" && hasOption(args, "r") && !hasOption(args, "n", "--cached", "--dry-run"):
		return []string{deletesTree}
	}
	return warnings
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
