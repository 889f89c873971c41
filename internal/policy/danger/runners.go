package danger

import (
	"path"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// A runner is a program that runs the command that follows its words, which are as in a [sign].
type runner struct{ programs, words string }

var runners = []runner{
	{"npx pnpx bunx uvx yarn pnpm bun dotenv spring php node python python2* python3* ruby", ""},
	{"npm pnpm yarn bun bundle composer mise asdf rbenv pyenv", "exec|x|dlx|run|run-script"},
	{"yarn", "workspace *"},
	{"uv poetry pipenv pipx pdm hatch rye pixi conda mamba micromamba", "run"},
	{"uv", "tool run"},
	{"go", "tool"},
	{"doppler op infisical dotenvx railway heroku", "run"},
	{"aws-vault direnv", "exec *"},
	{"sail ddev lando", ""},
	{containerTools + " " + composeTools, "exec|run *"},
	{containerTools, "compose|container exec|run *"},
	{kubeTools, "exec|run|rsh *"},
	{"ssh", "*"},
	{"adb", "shell"},
}

// runBy returns the commands that a runner may run. There can be several, because
// a word after an option may be its value or the program.
func runBy(c shell.Command) []shell.Command {
	var inner []shell.Command
	program := programOf(c)
	for _, r := range runners {
		if !isListed(r.programs, program) {
			continue
		}
		starts := nextOperands(c.Args, afterWords(c.Args, r.words))
		for _, at := range starts[:min(len(starts), maxCommands)] {
			inner = append(inner, commandOf(c, c.Args[at:]))
		}
	}
	return inner
}

// commandOf returns words as a command that has the input of the one that runs it.
func commandOf(outer shell.Command, words []string) shell.Command {
	return shell.Command{
		Program: words[0], Name: path.Base(words[0]), Args: words[1:],
		Input: outer.Input, Piped: outer.Piped, Substituted: outer.Substituted,
	}
}
