package readonly

import (
	"errors"
	"strings"
)

// What git's commands for diffs and for history share. Left out are --output, --ext-diff,
// --textconv and --show-signature, which write a file or run a program.
const (
	diffFlags = `-a -b -D -p -R -s -u -W -w -z --binary --check --compact-summary --exit-code --find-copies-harder --full-index
		--function-context --histogram --ignore-all-space --ignore-blank-lines --ignore-cr-at-eol --ignore-space-at-eol
		--ignore-space-change --minimal --name-only --name-status --no-color --no-ext-diff --no-patch --no-prefix --no-renames
		--no-textconv --numstat --patch --patch-with-stat --patience --pickaxe-all --pickaxe-regex --quiet --raw --shortstat --summary --text `
	diffOptional = `-B -C -M -U --abbrev --color --color-moved --color-words --dirstat --find-copies --find-renames --ignore-submodules
		--relative --stat --stat-count --stat-width --submodule --unified --word-diff --word-diff-regex `
	diffTexts = "-G -S --diff-algorithm --diff-filter "

	historyFlags = `-E -F -g -i -P --abbrev-commit --all --all-match --author-date-order --boundary --cherry --cherry-mark --cherry-pick
		--children --count --date-order --extended-regexp --first-parent --fixed-strings --follow --full-diff --full-history --graph
		--invert-grep --left-only --left-right --merges --no-abbrev --no-abbrev-commit --no-decorate --no-merges --no-notes --not --oneline
		--parents --reflog --regexp-ignore-case --relative-date --reverse --right-only --simplify-by-decoration --source --topo-order --walk-reflogs `
	historyOptional = "--ancestry-path --branches --decorate --format --max-parents --min-parents --no-walk --pretty --remotes --tags "
	historyNumbers  = "-n --max-count --skip "
	historyTexts    = "--after --author --before --committer --date --exclude --glob --grep --since --until "

	// The flags that choose among branches and tags. --contains and its like take the next word if there is one.
	refFilters = "--contains --no-contains --merged --no-merged"
	refTexts   = "--format --points-at --sort"
)

var gitTools = []program{{names: "git", flags: "--version", needs: "--version", subcommands: gitCommands}}

var gitCommands = []program{
	{names: "version"},
	{
		names:    "status",
		flags:    "-b -s -v -z --ahead-behind --branch --long --no-ahead-behind --no-renames --renames --short --show-stash --verbose",
		optional: "-u --ignore-submodules --ignored --porcelain --untracked-files",
		operands: text, check: pathspecs,
	},
	{
		names:    "log show whatchanged",
		flags:    diffFlags + historyFlags + "-c -m -q --cc",
		optional: diffOptional + historyOptional,
		numbers:  historyNumbers,
		texts:    diffTexts + historyTexts + "-L",
		counts:   true, operands: text, check: checkLog,
	},
	{
		names: "diff", flags: diffFlags + "--cached --merge-base --no-index --staged", optional: diffOptional, texts: diffTexts,
		operands: text, check: checkGitDiff,
	},
	{
		names:    "diff-tree diff-index diff-files",
		flags:    diffFlags + "-c -m -r -t --cached --cc --no-commit-id --root",
		optional: diffOptional + "--format --pretty", texts: diffTexts,
		operands: text, check: revisionsAndPaths,
	},
	{
		names: "rev-list", flags: historyFlags + "--objects --quiet", optional: historyOptional + "--abbrev", numbers: historyNumbers, texts: historyTexts,
		counts: true, operands: text, check: revisionsAndPaths,
	},
	{
		names: "shortlog", flags: "-c -e -n -s --all --email --first-parent --no-merges --numbered --summary", optional: "--format",
		texts:  "--after --author --before --grep --since --until",
		counts: true, operands: text, check: revisionsAndPaths,
	},
	{
		names: "blame annotate", flags: "-b -c -e -f -l -n -p -s -t -w --line-porcelain --porcelain --root --show-email --show-name --show-number",
		optional: "-C -M --abbrev", texts: "-L --date --since --ignore-rev", paths: "--contents --ignore-revs-file",
		operands: text, check: checkBlame,
	},
	{
		names: "grep",
		flags: `-a -c -E -F -G -H -h -I -i -L -l -n -o -P -p -q -r -v -W -w -z --all-match --and --break --cached --column --count --extended-regexp
			--files-with-matches --files-without-match --fixed-strings --full-name --function-context --heading --ignore-case --invert-match
			--line-number --name-only --no-color --no-index --not --only-matching --or --perl-regexp --quiet --show-function --untracked --word-regexp`,
		optional: "--color", numbers: "-A -B -C -m --after-context --before-context --context --max-count --max-depth", texts: "-e", paths: "-f",
		counts: true, operands: text, check: checkGitGrep,
	},
	{
		names: "ls-files",
		flags: `-c -d -i -m -o -s -t -u -v -z --cached --deleted --directory --eol --error-unmatch --exclude-standard --full-name --ignored
			--modified --no-empty-directory --others --recurse-submodules --stage --unmerged`,
		optional: "--abbrev", texts: "-x --exclude --format", paths: "-X --exclude-from",
		operands: text, check: pathspecs,
	},
	{
		names: "ls-tree", flags: "-d -l -r -t -z --full-name --full-tree --long --name-only --name-status --object-only", optional: "--abbrev", texts: "--format",
		operands: text, check: checkListTree,
	},
	// --batch reads the names of objects from its input, where they cannot be checked.
	{names: "cat-file", flags: "-e -p -s -t", operands: text, check: revisions},
	{
		names: "rev-parse",
		flags: `-q --absolute-git-dir --all --git-common-dir --git-dir --is-bare-repository --is-inside-git-dir --is-inside-work-tree
			--is-shallow-repository --quiet --show-cdup --show-prefix --show-superproject-working-tree --show-toplevel --symbolic --symbolic-full-name --verify`,
		optional: "--abbrev-ref --branches --path-format --remotes --short --show-object-format --tags", texts: "--git-path",
		operands: text,
	},
	{names: "merge-base", flags: "-a --all --fork-point --independent --is-ancestor --octopus", operands: text},
	{
		names: "describe", flags: "--all --always --contains --exact-match --first-parent --long --tags", optional: "--abbrev --dirty", texts: "--exclude --match",
		operands: text,
	},
	{names: "name-rev", flags: "--always --name-only --tags", operands: text},
	{names: "cherry", flags: "-v", operands: text},
	{names: "count-objects", flags: "-H -v --human-readable --verbose"},
	{names: "for-each-ref", optional: refFilters, numbers: "--count", texts: refTexts + " --exclude", operands: text},
	{names: "show-ref", flags: "-d -q --branches --dereference --exists --head --heads --quiet --tags --verify", optional: "-s --abbrev --hash", operands: text},
	{names: "symbolic-ref", flags: "-q --quiet --short", operands: text, check: oneOperand},
	{names: "check-ref-format", flags: "--allow-onelevel --branch --normalize", operands: text},
	{names: "check-ignore", flags: "-n -q -v --no-index --non-matching --quiet --verbose", operands: text, check: pathspecs},
	{
		names:    "branch",
		flags:    "-a -i -l -r -v --all --ignore-case --list --no-abbrev --no-color --no-column --remotes --show-current --verbose",
		optional: refFilters + " --abbrev --color --column", texts: refTexts,
		operands: text, check: listsRefs,
	},
	{
		names: "tag", flags: "-i -l --ignore-case --list --no-column", optional: refFilters + " -n --color --column", texts: refTexts,
		operands: text, check: listsRefs,
	},
	{names: "stash", check: needsSubcommand, subcommands: []program{
		{names: "list", flags: "-p --name-only --oneline --stat", optional: "--format --pretty", numbers: "-n", texts: "--date", counts: true},
		{names: "show", flags: diffFlagsOfStash, optional: diffOptional, operands: text},
	}},
	// "remote show" asks a host, which may be given as a URL.
	{names: "remote", flags: "-v --verbose", subcommands: []program{{names: "get-url", flags: "--all --push", operands: text}}},
	{names: "worktree", check: needsSubcommand, subcommands: []program{{names: "list", flags: "-v -z --porcelain --verbose"}}},
	{names: "submodule", subcommands: []program{{names: "status", flags: "--cached --recursive", operands: files}}},
	{
		names: "reflog", flags: reflogFlags, optional: "--decorate --format --pretty", numbers: historyNumbers, texts: historyTexts,
		counts: true, operands: text, check: checkReflog,
	},
	{
		names: "config", flags: configFlags + " --get --get-all", operands: text, check: checkConfig,
		subcommands: []program{{names: "get", flags: configFlags + " --all", operands: text, check: checkConfig}},
	},
}

const (
	// For a stash, -u prints the files that were not tracked, where secrets are likely to be.
	diffFlagsOfStash = "-p -w --name-only --name-status --no-color --numstat --patch --shortstat --summary"
	reflogFlags      = "--all --no-abbrev --no-color --no-decorate --oneline --relative-date"
	configFlags      = "--bool --global --int --local --show-origin --show-scope --system --worktree"

	// plainSettings hold no credentials. A remote's URL, an alias and an HTTP header may.
	plainSettings = `user.name user.email init.defaultbranch core.autocrlf core.bare core.editor core.eol core.excludesfile core.filemode
		core.hookspath core.ignorecase core.repositoryformatversion core.sparsecheckout core.worktree commit.gpgsign commit.template
		extensions.worktreeconfig fetch.prune gpg.format merge.conflictstyle merge.ff pull.ff pull.rebase push.autosetupremote push.default tag.gpgsign`
)

func needsSubcommand(*call) error { return errors.New("only some of its subcommands are read-only") }

func oneOperand(c *call) error {
	if len(c.words) != 1 {
		return errors.New("only read-only with one name")
	}
	return nil
}

// listsRefs keeps git branch and git tag from making one. A filter turns the operands into patterns, as --list does.
func listsRefs(c *call) error {
	if len(c.words) > 0 && !c.got("-l --list --points-at "+refFilters) {
		return errors.New("a name without --list makes one")
	}
	return nil
}

func checkReflog(c *call) error {
	// Any other bare word may be a subcommand, such as expire.
	if len(c.words) > 0 && c.words[0] != "show" && only(c.words[0], letters+"-") && !has("HEAD main master list exists", c.words[0]) {
		return notCovered(c.words[0])
	}
	return nil
}

func checkConfig(c *call) error {
	// Git takes a flag that follows the name as the value to set.
	if len(c.words) != 1 || c.hasLateFlag() {
		return errors.New("only read-only with one name, as its last word")
	}
	if !has(plainSettings, strings.ToLower(c.words[0])) {
		return notCovered(c.words[0])
	}
	return nil
}
