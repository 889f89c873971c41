package danger

import (
	"path"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

const (
	forcePush        = "force push: rewrites remote history"
	deletesRemoteRef = "deletes a remote branch or tag"
	discardsChanges  = "discards uncommitted changes"
	deletesUntracked = "deletes untracked files"
	deletesBranch    = "deletes a branch, merged or not"
	dropsStash       = "drops stashed changes"
	rewritesHistory  = "rewrites the repository's history"
	expiresCommits   = "erases the way back to lost commits"
)

var git = []sign{
	{harm: forcePush, programs: "git", words: "push", with: "-f|--force|--force-with-lease|--mirror", unless: "-n"},
	{harm: forcePush, programs: "git", words: "push ** +*", unless: "-n"},
	{harm: deletesRemoteRef, programs: "git", words: "push", with: "-d|--delete|--prune", unless: "-n"},
	{harm: deletesRemoteRef, programs: "git", words: "push ** :*", notWords: "push * :", unless: "-n"},

	{harm: discardsChanges, programs: "git", words: "reset", with: "--hard"},
	{harm: discardsChanges, programs: "git", words: "restore", unless: "-S|--staged"},
	{harm: discardsChanges, programs: "git", words: "restore", with: "-W|--worktree"},
	{harm: discardsChanges, programs: "git", words: "checkout|switch", with: "-f|--force|--discard-changes"},
	{harm: discardsChanges, programs: "git", words: "checkout", unless: "-b|-B|-t|--track|--orphan|--ours|--theirs", when: checksOutFiles},
	{harm: discardsChanges, programs: "git", words: "worktree|submodule remove|deinit", with: "-f|--force"},
	{harm: discardsChanges, programs: "git", words: "checkout", when: takesList},
	{harm: discardsChanges, programs: "git", words: "rm", with: "-f|--force", unless: "-n|-r|--cached"},
	{harm: deletesUntracked, programs: "git", words: "clean", with: "-f|--force", unless: "-n"},
	{harm: deletesTree, programs: "git", words: "rm", with: "-r", unless: "-n|--cached"},

	{harm: deletesBranch, programs: "git", words: "branch", with: "-D"},
	{harm: deletesBranch, programs: "git", words: "branch", with: "-d|--delete -f|--force"},
	{harm: deletesBranch, programs: "git", words: "update-ref", with: "-d"},
	{harm: dropsStash, programs: "git", words: "stash drop|clear"},

	{harm: rewritesHistory, programs: "git", words: "filter-branch|filter-repo", unless: "--analyze"},
	// A branch that is forced to another commit loses its own.
	{harm: rewritesHistory, programs: "git", words: "checkout * *", with: "-B"},
	{harm: rewritesHistory, programs: "git", words: "switch * *", with: "-C|--force-create"},
	{harm: rewritesHistory, programs: "git", words: "branch *", with: "-f|--force", unless: "-d|-D|--delete"},
	{harm: rewritesHistory, programs: "git-filter-repo bfg", unless: "--analyze|--version"},
	{harm: expiresCommits, programs: "git", words: "reflog expire|delete|drop", unless: "-n"},
	{harm: expiresCommits, programs: "git", words: "gc", with: "--prune=now|--prune=all"},
	{harm: expiresCommits, programs: "git", words: "prune", unless: "-n"},
}

// checksOutFiles reports whether git checkout is given files, and not only a branch.
func checksOutFiles(c shell.Command) bool {
	args := c.Args[slices.IndexFunc(c.Args, func(arg string) bool { return matches("checkout", arg) })+1:]
	if at := slices.Index(args, "--"); at >= 0 {
		return at+1 < len(args)
	}
	names := operands(args)
	return len(names) > 1 || len(names) == 1 && looksLikePath(names[0])
}

// looksLikePath tells src/a.go and . from main, release/1.x and v1.2.
func looksLikePath(name string) bool {
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, "/") || strings.Contains(name, "*") {
		return true
	}
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return extension != "" && extension != "x" && len(extension) <= 4 && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == ""
}
