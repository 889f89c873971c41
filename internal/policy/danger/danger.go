// Package danger knows the commands that destroy what is hard to get back.
//
// It is a table of signs, with a file for each family. A warning costs the person
// a second key press and bars every allow rule, so everyday commands are left out.
package danger

import (
	"slices"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// families are in the order of their warnings: what is hardest to get back comes first.
func families() [][]sign {
	return [][]sign{infrastructure, cloud, clusters, databases, migrations, disks, files, containers, git, publishing, system}
}

// Of returns a warning for each kind of harm that a command would do, itself or
// through a runner such as npx, docker exec or ssh. A warning is a fixed phrase.
// What runners run is read on the budget, and is left out once that is spent.
func Of(c shell.Command, budget *shell.Budget) []string {
	var warnings []string
	for _, command := range withInner(c, budget) {
		for _, harm := range harmsOf(command) {
			if !slices.Contains(warnings, harm) {
				warnings = append(warnings, harm)
			}
		}
	}
	return warnings
}

func harmsOf(c shell.Command) []string {
	var harms []string
	// The shell redirects even for a dry run.
	if slices.ContainsFunc(c.Writes, isDisk) {
		harms = append(harms, erasesDisk)
	}
	if emptiesByRedirect(c) {
		harms = append(harms, emptiesFile)
	}
	program := programOf(c)
	for _, family := range families() {
		for _, s := range family {
			if isListed(s.programs, program) && s.shownBy(c) && !onlyTells(c) {
				harms = append(harms, s.harm)
			}
		}
	}
	if len(harms) == 0 && deletesByAnyTool(c) && !onlyTells(c) {
		return []string{deletesResources}
	}
	return harms
}

// onlyTells reports whether the command is a dry run or asks for help.
func onlyTells(c shell.Command) bool {
	if len(c.Args) == 0 {
		return false
	}
	// These have no dry run, and on macOS take an option after an operand as one more file.
	if isListed("rm find chmod chown chgrp truncate shutdown", programOf(c)) {
		return c.Args[0] == "--help"
	}
	if hasOption(c.Args, "--no-dry-run|--dry-run=none") {
		return false
	}
	last := c.Args[len(c.Args)-1]
	return hasOption(c.Args, "--help|-help|--dry-run|-dry-run|--dryrun|--what-if|-whatif|--pretend|--preview-only|--generate-cli-skeleton") ||
		c.Args[0] == "help" || last == "-h" || last == "help" && c.Name == "aws"
}
