package agent

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// failOpen hides every failure from the agent, a deleted binary included: some
// agents read a failing hook as a denial.
const failOpen = " 2>/dev/null || true"

// HookCommand is how an agent calls `agenttui hook`.
type HookCommand struct {
	Binary string      `json:"binary"`
	Agent  model.Agent `json:"agent"`
	// Home is named because a hook that a daemon runs lacks the user's environment.
	Home string `json:"home"`
}

// Line returns the command for a shell. args must be plain words.
func (c HookCommand) Line(args ...string) string {
	words := append([]string{shellquote.Word(c.Binary), "hook", string(c.Agent)}, args...)
	return strings.Join(append(words, "--home", shellquote.Word(c.Home)), " ") + failOpen
}

// The patterns are compiled on first use, since every hook starts this binary.
var (
	hookLine = sync.OnceValue(func() *regexp.Regexp {
		const word = `((?:'[^']*'|\\.|[\w/.@%+:,-])+)`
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
	isWhole := strings.HasPrefix(line, "'/") && command.Home != "" && match[4] != ""
	if !isWhole && filepath.Base(command.Binary) != "agenttui" {
		return nil
	}
	return command
}
