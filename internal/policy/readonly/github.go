package readonly

import (
	"errors"
	"strings"
)

// --web opens a browser, and --hostname picks the host. Neither is in any row.
const (
	githubOutput = "-q --jq --json "
	githubTexts  = githubOutput + "-R --repo "
	githubLimit  = "-L --limit"
	issueFilters = "-A -a -l -S -s --assignee --author --label --search --state "
)

var githubTools = []program{{names: "gh", flags: "--version", needs: "--version", subcommands: []program{
	{names: "version"},
	{names: "auth", check: needsSubcommand, subcommands: []program{{names: "status"}}},
	{names: "pr", check: needsSubcommand, subcommands: []program{
		{names: "view", flags: "-c --comments", texts: githubTexts, operands: text, check: checkGitHub},
		{names: "list ls", flags: "-d --draft", numbers: githubLimit, texts: githubTexts + issueFilters + "-B -H --base --head", check: checkGitHub},
		{names: "diff", flags: "--name-only --patch", texts: "-R --repo --color", operands: text, check: checkGitHub},
		{names: "checks", flags: "--fail-fast --required --watch", numbers: "-i --interval", texts: githubTexts, operands: text, check: checkGitHub},
		{names: "status", flags: "-c --conflict-status", texts: githubTexts, check: checkGitHub},
	}},
	{names: "issue", check: needsSubcommand, subcommands: []program{
		{names: "view", flags: "-c --comments", texts: githubTexts, operands: text, check: checkGitHub},
		{names: "list ls", numbers: githubLimit, texts: githubTexts + issueFilters + "-m --mention --milestone", check: checkGitHub},
		{names: "status", texts: githubTexts, check: checkGitHub},
	}},
	{names: "run", check: needsSubcommand, subcommands: []program{
		{
			names: "view", flags: "-v --exit-status --log --log-failed --verbose", numbers: "-a -j --attempt --job", texts: githubTexts,
			operands: text, check: checkGitHub,
		},
		{
			names: "list ls", flags: "-a --all", numbers: githubLimit,
			texts: githubTexts + "-b -c -e -s -u --branch --commit --created --event --status --user --workflow", check: checkGitHub,
		},
		{names: "watch", flags: "--compact --exit-status", numbers: "-i --interval", texts: "-R --repo", operands: text, check: checkGitHub},
	}},
	{names: "release", check: needsSubcommand, subcommands: []program{
		{names: "view", texts: githubTexts, operands: text, check: checkGitHub},
		{names: "list ls", flags: "--exclude-drafts --exclude-pre-releases", numbers: githubLimit, texts: githubTexts, check: checkGitHub},
	}},
	{names: "workflow label", check: needsSubcommand, subcommands: []program{
		{names: "list ls", numbers: githubLimit, texts: githubTexts, check: checkGitHub},
	}},
	{names: "repo", check: needsSubcommand, subcommands: []program{
		{names: "view", texts: githubOutput + "-b --branch", operands: text, check: checkRepositories},
		{names: "list ls", numbers: githubLimit, texts: githubOutput, operands: text, check: checkRepositories},
	}},
	// A field or an input makes the request a POST.
	{names: "api", flags: "--paginate --silent --slurp", texts: "-H -q -X --header --jq --method", operands: text, check: checkAPI},
}}}

var errOtherHost = errors.New("it may name another host")

func checkGitHub(c *call) error {
	if !all(c.values("-R --repo"), isRepository) || !all(c.words, isOnGitHub) {
		return errOtherHost
	}
	for _, filter := range c.values("-q --jq") {
		if err := checkFilter(filter); err != nil {
			return err
		}
	}
	return nil
}

func checkRepositories(c *call) error {
	if !all(c.words, isRepository) {
		return errOtherHost
	}
	return checkGitHub(c)
}

// isRepository accepts NAME and OWNER/NAME, but neither HOST/OWNER/NAME nor a URL of another host.
func isRepository(word string) bool {
	word = strings.TrimPrefix(word, "https://github.com/")
	return only(word, letters+digits+"._-/") && strings.Count(word, "/") <= 1
}

func isOnGitHub(word string) bool {
	return !strings.Contains(word, ":") && !strings.Contains(word, "//") || strings.HasPrefix(word, "https://github.com/")
}

func checkAPI(c *call) error {
	switch {
	case !all(c.values("-X --method"), func(method string) bool { return method == "GET" }):
		return notCovered("a method other than GET")
	case !all(c.values("-H --header"), func(header string) bool { return strings.HasPrefix(header, "Accept:") }):
		return notCovered("a header other than Accept")
	}
	for _, word := range c.words {
		if !isPlainRoute(word) {
			return notCovered(word)
		}
	}
	return checkGitHub(c)
}

// isPlainRoute accepts the routes behind the viewing subcommands. Others return files, variables and secrets that were found.
func isPlainRoute(route string) bool {
	route, _, _ = strings.Cut(strings.TrimPrefix(route, "/"), "?")
	parts := strings.Split(route, "/")
	if !all(parts, func(part string) bool { return only(part, letters+digits+"._-{}") && !only(part, ".") }) {
		return false
	}
	switch {
	case parts[0] != "repos" || len(parts) < 3:
		return has("user rate_limit search/issues search/repositories", route)
	case len(parts) == 3:
		return true
	case parts[3] == "actions":
		return len(parts) > 4 && has("jobs runs workflows", parts[4])
	}
	return has("branches check-runs check-suites commits compare issues labels milestones pulls releases statuses tags", parts[3])
}
