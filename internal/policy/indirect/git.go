package indirect

import (
	"slices"
	"strings"
)

var gitTools = []program{
	{
		names: "git", style: abbreviates | endsAtDashes,
		runs:   "--exec --exec-path --ext-diff --receive-pack --upload-pack",
		loads:  "--config-env --template",
		writes: "--output --output-directory",
		check:  checkGit,
	},
	{
		names: "git", under: "commit",
		texts: "-m -C -c -F --author --date --file --fixup --message --squash --trailer",
		plain: "-a -q -s -v --all --allow-empty --no-edit --no-gpg-sign --quiet --signoff",
		skips: "-n --no-verify", rewrites: "--amend",
	},
	{names: "git", under: "am merge pull push rebase", skips: "--no-verify"},
	{names: "git", under: "tag merge stash notes", texts: "-m --message", plain: "-a --no-ff --include-untracked"},
	{names: "git", under: "log show diff", texts: "-G -S -n --author --grep --since --until", plain: "-p --all --oneline --stat"},
	{names: "git", under: "checkout switch", texts: "-b -c"},
	{names: "git", under: "rebase", runs: "-x", texts: "-s -X --onto"},
	{names: "git", under: "grep", runs: "-O --open-files-in-pager", texts: "-e", plain: "-i -n --or"},
	{names: "git", under: "difftool mergetool", runs: "-t -x --extcmd --tool"},
	{names: "git", under: "bisect", words: "run visualize view"},
	{names: "git", under: "submodule", words: "foreach"},
	{names: "git", under: "hook", words: "run"},
	{names: "git", under: "clone", runs: "-u", loads: "-c --config", texts: "-b -o"},
	{names: "git", under: "clone init", writes: "--separate-git-dir"},
	{names: "git", under: "ls-remote", runs: "-u"},
	{names: "git", under: "archive format-patch bugreport diagnose", writes: "-o"},
	{names: "git", under: "apply", writes: "--build-fake-ancestor --unsafe-paths"},
	{names: "git", under: "checkout-index", writes: "--prefix"},
	{names: "git", under: "read-tree", writes: "--index-output"},
	{names: "git", under: "fast-export fast-import", writes: "--export-marks"},
	{
		names: "git", under: "filter-branch",
		runs: "--commit-filter --env-filter --index-filter --msg-filter --parent-filter --setup --tag-name-filter --tree-filter",
	},
	{names: "git", under: "send-email", runs: "--cc-cmd --header-cmd --sendmail-cmd --smtp-server --to-cmd", texts: "--cc --to"},
	{
		names: "git", under: "config", runs: "-e --edit", writes: "--add --remove-section --rename-section --replace-all --unset --unset-all",
		texts: "-f --default --file --type", plain: "--get --get-all --get-regexp --global --local --show-origin --system", check: checkConfig,
	},
	{
		names: "gh", loads: "--hostname",
		texts: "-b -t --base --head --jq --json --label --notes --repo --search", plain: "--draft --fill",
	},
}

func checkGit(s *scan) {
	const why = "an ext:: URL" + runsProgram
	s.reportOperands(func(word string) bool { return strings.HasPrefix(word, "ext::") }, why)
	for at, arg := range s.args {
		if strings.HasPrefix(arg, "--") && strings.Contains(arg, "=ext::") {
			s.report(at, why)
		}
	}
}

// checkConfig reports the name of a setting that is changed, so that a rule can cover one setting.
func checkConfig(s *scan) {
	if len(s.operands) < 2 {
		return
	}
	first := s.operands[1]
	word := s.args[first]
	reads := has("get list", word) || slices.ContainsFunc(s.args[:first], func(arg string) bool { return has("--get --get-all --get-regexp", arg) }) &&
		len(s.values) == 0
	switch {
	case word == "edit":
		s.report(first, word+runsProgram)
	case reads || first == len(s.args)-1:
	case has("set unset", word):
		s.report(first+1, "a changed setting can make git run another program")
	default:
		s.report(first, "a changed setting can make git run another program")
	}
}
