package danger

import (
	"path"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

const (
	deletesTree         = "deletes recursively"
	deletesByPattern    = "deletes files by a broad pattern"
	deletesListedFiles  = "deletes every file of a list"
	deletesDataFile     = "deletes a database or state file"
	deletesExtraFiles   = "deletes files as it copies"
	shredsFile          = "destroys a file for good"
	emptiesFile         = "empties a file"
	changesAccessInTree = "changes owners or permissions recursively"
)

var files = []sign{
	{harm: deletesTree, programs: "rm", with: "-r|-R|--recursive"},
	{harm: deletesTree, programs: "rimraf"},
	{harm: deletesTree, programs: "remove-item", with: "-recurse"},
	{harm: deletesTree, programs: "find", when: findDeletes},
	{harm: deletesTree, programs: "fd fdfind", words: "** rm", with: "-x|-X|--exec*"},
	{harm: deletesTree, programs: "python python2* python3*", with: "-c", code: "shutil.rmtree("},

	{harm: deletesByPattern, programs: "rm", unless: "-r|-R|--recursive", when: hasBroadPattern},
	{harm: deletesListedFiles, programs: "rm", unless: "-r|-R|--recursive", when: takesList},
	{harm: deletesDataFile, programs: "rm", words: "** *.db|*.sqlite|*.sqlite3|*.tfstate", unless: "-r|-R|--recursive"},
	{harm: deletesExtraFiles, programs: "rsync", with: "--del|--delete*|--remove-source-files", unless: "-n|--list-only"},

	{harm: shredsFile, programs: "shred srm wipe", words: "*"},
	{harm: shredsFile, programs: "mv", words: "* ** /dev/null"},
	{harm: emptiesFile, programs: "truncate", words: "*", notWords: "+*"},
	{harm: emptiesFile, programs: "cp", words: "/dev/null *"},

	{harm: changesAccessInTree, programs: "chmod chown chgrp setfacl", with: "-R|--recursive"},
}

func findDeletes(c shell.Command) bool {
	for i, arg := range c.Args {
		if arg == "-delete" || i > 0 && path.Base(arg) == "rm" && matches("-exec|-execdir|-ok|-okdir", c.Args[i-1]) {
			return true
		}
	}
	return false
}

// takesList reports whether the command is run on all that another one prints.
func takesList(c shell.Command) bool {
	return slices.Contains(c.Wrappers, "xargs") || slices.Contains(c.Wrappers, "parallel")
}

// takesUnknownList also counts a substitution, as in docker rm $(docker ps -aq).
func takesUnknownList(c shell.Command) bool {
	return takesList(c) || len(c.Substituted) > 0 && c.Splits
}

// hasBroadPattern reports whether an operand takes files whatever their names, other than those that tools leave behind.
func hasBroadPattern(c shell.Command) bool {
	const leftovers = "*.log|*.tmp|*.bak|*.orig|*.rej|*.swp|*~|*.o|*.pyc|*.class|*.out|*.test|*.prof|*.pid"
	return slices.ContainsFunc(operands(c.Args), func(arg string) bool {
		name := path.Base(arg)
		return (name == "*" || strings.HasPrefix(name, "*.") || name == ".*") && !matches(leftovers, name)
	})
}

// emptiesByRedirect reports whether the command writes nothing over a file, as ": > a" and "cat /dev/null > a" do.
func emptiesByRedirect(c shell.Command) bool {
	writesNothing := c.Name == ":" || c.Name == "true" || c.Name == "cat" && slices.Equal(c.Args, []string{"/dev/null"})
	return writesNothing && slices.ContainsFunc(c.Overwrites, func(file string) bool { return !strings.HasPrefix(file, "/dev/") })
}
