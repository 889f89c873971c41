package agent

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// failOpen hides every failure from the agent, a deleted binary included: some
// agents read a failing hook as a denial.
const failOpen = " 2>/dev/null || true"

// userHome begins a path that is relative to the home of whoever runs the hook.
// It is not $HOME, which Gemini CLI would expand before the shell could quote it.
const userHome = "~/"

// HookCommand is how an agent calls `agenttui hook`. Each path is absolute, or
// in a portable command may begin with ~/.
type HookCommand struct {
	Binary string      `json:"binary"`
	Agent  model.Agent `json:"agent"`
	// Home is named because a hook that a daemon runs lacks the user's environment.
	Home string `json:"home"`
}

// Line returns the command for a shell. args must be plain words.
func (c HookCommand) Line(args ...string) string {
	words := append([]string{quotePath(c.Binary), "hook", string(c.Agent)}, args...)
	return strings.Join(append(words, "--home", quotePath(c.Home)), " ") + failOpen
}

func quotePath(path string) string {
	if rest, ok := strings.CutPrefix(path, userHome); ok {
		return userHome + shellquote.Word(rest)
	}
	return shellquote.Word(path)
}

// IsPortable reports whether the command follows the user's home.
func (c HookCommand) IsPortable() bool {
	return strings.HasPrefix(c.Binary, userHome) || strings.HasPrefix(c.Home, userHome)
}

// Portable returns the command with each path below home written from ~/.
func (c HookCommand) Portable(home string) HookCommand {
	for _, path := range []*string{&c.Binary, &c.Home} {
		// The folders are compared as files, since /home is a link on some systems.
		for dir := filepath.Dir(*path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if dir == filepath.Clean(home) || settings.IsSameFile(dir, home) {
				*path = userHome + strings.TrimPrefix(*path, dir+"/")
				break
			}
		}
	}
	return c
}

// Expanded returns the command as it runs for a user with this home.
func (c HookCommand) Expanded(home string) HookCommand {
	for _, path := range []*string{&c.Binary, &c.Home} {
		if rest, ok := strings.CutPrefix(*path, userHome); ok {
			*path = filepath.Join(home, rest)
		}
	}
	return c
}

// The patterns are compiled on first use, since every hook starts this binary.
var (
	hookLine = sync.OnceValue(func() *regexp.Regexp {
		const word = `((?:~/)?(?:'[^']*'|\\.|[\w/.@%+:,-])+)`
		return regexp.MustCompile(`^` + word + ` hook (\w+)(?: \w+)*(?: --home ` + word + `)?(` + regexp.QuoteMeta(failOpen) + `)?$`)
	})
	quoting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'([^']*)'|\\(.)`) })
)

// ParseHookCommand reads a line that [HookCommand.Line] wrote, whatever the
// binary was called, or a plain `agenttui hook AGENT`. It returns nil for any
// other, such as a pipeline of the user's that happens to call us.
func ParseHookCommand(line string) *HookCommand {
	match := hookLine().FindStringSubmatch(line)
	if match == nil {
		return nil
	}
	unquote := func(word string) string { return quoting().ReplaceAllString(word, "$1$2") }
	command := &HookCommand{Binary: unquote(match[1]), Agent: model.Agent(match[2]), Home: unquote(match[3])}
	isWhole := (strings.HasPrefix(line, "'/") || strings.HasPrefix(line, userHome+"'")) && command.Home != "" && match[4] != ""
	if !isWhole && filepath.Base(command.Binary) != "agenttui" {
		return nil
	}
	return command
}
