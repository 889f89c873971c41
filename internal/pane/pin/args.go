// Package pin adds a session id that we have minted to an agent's command, so
// that the session can be tied to a pane before it starts. When in doubt, it
// leaves the command as it is.
package pin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// launchers would read the added flag as their own, even when --agent says that they start an agent.
var launchers = strings.Fields(`env exec command sudo doas nice nohup time timeout caffeinate ssh
	sh bash dash zsh fish node bun deno npm npx pnpx bunx uvx python python3`)

// Mint returns a session id that has never been used.
func Mint() model.SessionID { return model.SessionID(uuid.NewString()) }

// Judge says what a command that runs this agent would do.
func Judge(pinner agent.Pinner, argv []string) agent.CommandKind {
	command := make([]agent.Arg, len(argv))
	for i, arg := range argv {
		// The shell has removed the quotes, but only a quoted word can contain a space.
		command[i] = agent.Arg{Text: arg, Quoted: strings.ContainsAny(arg, " \t\n")}
	}
	return judge(pinner, command)
}

// Args adds the id to a command that starts a new session. The id goes first,
// where no flag that takes many values can swallow it.
func Args(pinner agent.Pinner, argv []string, id model.SessionID) []string {
	return slices.Concat(argv[:1], pinner.SessionIDArgs(id), argv[1:])
}

func judge(pinner agent.Pinner, command []agent.Arg) agent.CommandKind {
	if slices.Contains(launchers, filepath.Base(command[0].Text)) {
		return agent.OtherSession
	}
	return pinner.JudgeArgs(command[1:])
}
