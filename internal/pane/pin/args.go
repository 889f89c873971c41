// Package pin gives a Claude Code command a session id of our minting, so that
// the session can be tied to a pane before it starts. In doubt it changes nothing.
package pin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/model"
)

const idFlag = "--session-id"

// Verdict is what a Claude Code command would do.
type Verdict int

// The verdicts, each leaving less for us to do than the one before.
const (
	// Fresh starts a new session, which can be given an id.
	Fresh Verdict = iota
	// Unpinnable may run a session, but one whose id is not ours to choose.
	Unpinnable
	// NoSession runs none in this process: a subcommand, --help or --bg.
	NoSession
)

var (
	subcommands = strings.Fields(`agents attach auth auto-mode config daemon doctor gateway help import install kill logs mcp
		migrate-installer plugin plugins project remote-control respawn rm self-hosted-runner setup-token stop ultrareview update upgrade`)
	// Long flags are listed as flagName spells them.
	noSessionFlags  = strings.Fields("bg background help version")
	unpinnableFlags = strings.Fields("sessionid resume continue forksession frompr teleport cloud remote environment tmux")
	// valueFlags take one value, which is then no subcommand even if it reads as one.
	valueFlags = strings.Fields(`n name model fallbackmodel effort agent agents advisor autocompact settings settingsources
		permissionmode permissionprompttool permissionprompts inputformat outputformat jsonschema maxturns maxbudgetusd
		plugindir pluginurl debugfile teammatemode systemprompt appendsystemprompt systempromptfile appendsystempromptfile`)
	// launchers would take the flag for their own, even when --agent says that they lead to Claude Code.
	launchers = strings.Fields(`env exec command sudo doas nice nohup time timeout caffeinate ssh
		sh bash dash zsh fish node bun deno npm npx pnpx bunx uvx python python3`)
)

// Mint returns a session id that has never been used.
func Mint() model.SessionID { return model.SessionID(uuid.NewString()) }

// Judge tells what a command that runs Claude Code would do.
func Judge(argv []string) Verdict {
	words := make([]word, len(argv))
	for i, arg := range argv {
		// The shell has removed the quotes, but only a quoted word can hold a space.
		words[i] = word{text: arg, quoted: strings.ContainsAny(arg, " \t\n")}
	}
	return judge(words)
}

// Args returns a [Fresh] command with the id added. It goes first, where no
// flag that takes many values can swallow it.
func Args(argv []string, id model.SessionID) []string {
	return slices.Concat(argv[:1], []string{idFlag, string(id)}, argv[1:])
}

// word is an argument, and whether it was written as a prompt is.
type word struct {
	text   string
	quoted bool
}

func judge(command []word) Verdict {
	if slices.Contains(launchers, filepath.Base(command[0].text)) {
		return Unpinnable
	}
	verdict := Fresh
	var isValue bool
	for i, arg := range command[1:] {
		isFlag := strings.HasPrefix(arg.text, "-")
		switch {
		case isFlag:
			verdict = max(verdict, judgeFlag(arg.text))
		case !isValue && slices.Contains(subcommands, arg.text):
			return NoSession
		case i == 0 && !arg.quoted:
			verdict = Unpinnable // a prompt, or a subcommand newer than our list
		}
		isValue = isFlag && !strings.Contains(arg.text, "=") && slices.Contains(valueFlags, flagName(arg.text))
	}
	return verdict
}

func judgeFlag(flag string) Verdict {
	name := flagName(flag)
	abbreviates := func(full string) bool { return name != "" && strings.HasPrefix(full, name) }
	switch isLong := strings.HasPrefix(flag, "--"); {
	case slices.Contains(noSessionFlags, name), flag == "-h", flag == "-v":
		return NoSession
	case slices.Contains(unpinnableFlags, name), isLong && slices.ContainsFunc(unpinnableFlags, abbreviates):
		return Unpinnable
	case !isLong && strings.ContainsAny(flag, "cr"): // short flags can be run together
		return Unpinnable
	default:
		return Fresh
	}
}

// flagName makes one name of a flag's spellings: --session-id=X, --sessionId.
func flagName(flag string) string {
	name, _, _ := strings.Cut(flag, "=")
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))
}
