package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/danger"
	"github.com/agenttui/agenttui/internal/policy/indirect"
	"github.com/agenttui/agenttui/internal/policy/readonly"
	"github.com/agenttui/agenttui/internal/policy/shell"
)

const (
	warnDownload  = "runs a download as a script"
	warnOverLimit = "too long or too deeply nested, so it was not checked for warnings"
	warnInvalid   = "not valid shell syntax, so it was not checked for warnings"
)

var downloaders = []string{"curl", "wget", "fetch", "http", "xh", "iwr", "irm", "Invoke-WebRequest", "Invoke-RestMethod"}

// Command is one simple command of a call, with what the tables say of it.
type Command struct {
	shell.Command
	// Folder is its Dir, with links followed.
	Folder string
	// ReadOnly says that the read-only preset covers it. If not, NotReadOnly may say why.
	ReadOnly    bool
	NotReadOnly string
	// Indirect are the arguments that only a rule that has them covers.
	Indirect []indirect.Argument
}

func (a *analysis) readLine(source string, env Env) {
	if source == "" {
		return
	}
	line := a.budget.Read(source, shell.Start{Dir: env.Cwd, Home: env.Home, List: env.List, Exists: env.Exists})
	a.bar(line.Doubt)
	downloads := slices.ContainsFunc(line.Commands, isDownload)
	for _, cmd := range line.Commands {
		if cmd.Elevator != "" {
			a.warn("runs as another user, with " + cmd.Elevator)
		}
		a.warn(danger.Of(cmd, &a.budget)...)
		if downloads && runsDownload(cmd) {
			a.warn(warnDownload)
		}
		a.call.Commands = append(a.call.Commands, a.readCommand(cmd))
	}
	for _, folder := range line.Listed {
		if a.paths.describe(folder).InProject == "" {
			a.bar("a pattern lists " + folder + ", which is outside the project")
		}
	}
	if line.OverLimit || a.budget.IsSpent() {
		a.warn(warnOverLimit)
	}
	if line.Invalid {
		a.warn(warnInvalid)
	}
}

func isDownload(cmd shell.Command) bool { return slices.Contains(downloaders, cmd.Name) }

// runsDownload finds curl URL | sh, sh -c "$(curl URL)" and sh <(curl URL).
func runsDownload(cmd shell.Command) bool {
	return cmd.RunsInput() && slices.ContainsFunc(cmd.Piped, isDownload) ||
		cmd.RunsSubstitution() && slices.ContainsFunc(cmd.Substituted, isDownload)
}

func (a *analysis) readCommand(found shell.Command) Command {
	cmd := Command{Command: found, Folder: a.paths.follow(found.Dir)}
	if preset := readonly.Check(found); preset.Covered {
		cmd.NotReadOnly = a.checkReads(found.Dir, preset)
		cmd.ReadOnly = cmd.NotReadOnly == ""
	} else {
		cmd.NotReadOnly, cmd.Indirect = preset.Why, indirect.Arguments(found)
		a.checkArguments(found)
	}
	for _, path := range slices.Concat(found.Reads, found.Writes) {
		if a.paths.check(found.Dir, path); !shell.IsKnown(path) {
			a.bar("the file of a redirection is not known")
		}
	}
	if len(found.Writes) > 0 {
		a.bar("it writes to " + found.Writes[0])
	}
	if found.Name == "git" && a.paths.mayBeBareRepository(cmd.Folder) {
		a.bar("git would take its settings from a folder that an agent can write to")
	}
	return cmd
}

// checkReads checks what a command of the preset reads, and says why that is too much, if it is.
func (a *analysis) checkReads(dir string, preset readonly.Result) string {
	for _, path := range slices.Concat(preset.Files, preset.Trees) {
		if a.paths.check(dir, path); !shell.IsKnown(path) {
			a.bar("a file that it reads is not known")
		}
	}
	for _, tree := range preset.Trees {
		if why := a.paths.whyNotWhole(dir, tree); why != "" {
			return why
		}
	}
	return ""
}

// checkArguments checks a command that may do anything with them.
func (a *analysis) checkArguments(cmd shell.Command) {
	if cmd.Script {
		return
	}
	paths := likelyPaths(cmd.Name, cmd.Args, a.paths.env)
	for _, path := range paths {
		a.checkWrite(a.paths.check(cmd.Dir, path), !cmd.Neutral)
	}
	if !slices.Equal(cmd.Args, cmd.Expanded) && len(a.paths.outside) == 0 { // else the pattern has the warning
		for _, path := range likelyPaths(cmd.Name, cmd.Expanded, a.paths.env) {
			a.checkWrite(a.paths.check(cmd.Dir, path), !cmd.Neutral)
		}
	}
	if !cmd.Neutral && cmd.Dir != "" {
		a.checkWrite(a.paths.describe(cmd.Dir), true)
	}
	for i, arg := range cmd.Expanded {
		if before, _, isAddress := strings.Cut(arg, "://"); isAddress && !strings.ContainsAny(arg, " \n") {
			a.addHost(arg[strings.LastIndexByte(before, '=')+1:]) // as in --url=ADDRESS
		}
		if !shell.IsKnown(arg) && (cmd.Splits || !isMessage(cmd, i)) {
			a.bar("an argument of " + filepath.Base(cmd.Name) + " is not known until it runs")
		}
	}
}

// isMessage reports whether an argument is only text to its program, whatever it holds.
func isMessage(cmd shell.Command, at int) bool {
	var options []string
	switch {
	case cmd.Name == "git" && slices.Contains([]string{"commit", "tag", "stash", "merge"}, cmd.Expanded[0]):
		options = []string{"-m", "-am", "--message"}
	case cmd.Name == "gh":
		options = []string{"--title", "--body", "--notes"}
	}
	// The option could itself be the value of the one before it, as in -m -m.
	isValue := at > 1 && slices.Contains(options, cmd.Expanded[at-2])
	return at > 0 && slices.Contains(options, cmd.Expanded[at-1]) && !isValue && !slices.Contains(cmd.Expanded[:at], "--")
}
