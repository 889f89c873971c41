package danger

import (
	"iter"
	"slices"
	"strings"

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
	{"git", "submodule foreach"},
	{"arch chronic unbuffer strace nsenter sshpass parallel cross-env", ""},
	{"flock chroot gosu", "*"},
}

// maxScripts bounds the work on runners that run runners, each of which can have several readings.
const maxScripts = 16

// withInner returns a command, and then all that it may run through runners.
func withInner(c shell.Command, budget *shell.Budget) []shell.Command {
	commands := []shell.Command{c}
	left := maxScripts
	for i := 0; i < len(commands) && left > 0 && !budget.IsSpent(); i++ {
		for script := range scriptsOf(commands[i]) {
			commands = append(commands, commandsIn(script, commands[i], budget)...)
			if left--; left == 0 {
				break
			}
		}
	}
	return commands
}

// scriptsOf returns, as shell, what a runner may run. A word after an option may be its value or the program.
func scriptsOf(c shell.Command) iter.Seq[string] {
	return func(yield func(string) bool) {
		program := programOf(c)
		if c.Input != "" && runsInput(c) && !yield(c.Input) {
			return
		}
		if isListed("yarn pnpm bun", program) && hasWords(c.Args, "rm") {
			return // their own subcommand, which removes a dependency
		}
		for _, r := range runners {
			if !isListed(r.programs, program) {
				continue
			}
			for _, at := range nextOperands(c.Args, afterWords(c.Args, r.words)) {
				if !yield(scriptFrom(program, c.Args[at:])) {
					return
				}
			}
		}
	}
}

// runsInput reports whether the command's input is a script: it is ssh with only a host, or a shell.
func runsInput(c shell.Command) bool {
	if c.Name == "ssh" {
		return slices.Contains(afterWords(c.Args, "*"), len(c.Args))
	}
	return c.Script && c.RunsInput()
}

func scriptFrom(program string, words []string) string {
	if isListed("ssh adb parallel", program) {
		return strings.Join(words, " ") // they hand their words to a shell
	}
	return shell.Quote(words)
}

// commandsIn returns the commands of a runner's script. Those with no input of their own get the runner's.
func commandsIn(script string, runner shell.Command, budget *shell.Budget) []shell.Command {
	commands := budget.Read(script, shell.Start{}).Commands
	for i := range commands {
		c := &commands[i]
		c.Wrappers = append([]string{runner.Name}, c.Wrappers...)
		if c.Input == "" && len(c.Piped) == 0 && len(c.Substituted) == 0 && script != runner.Input {
			c.Input, c.Piped, c.Substituted = runner.Input, runner.Piped, runner.Substituted
			if !budget.Admit(*c) {
				return commands[:i]
			}
		}
	}
	return commands
}
