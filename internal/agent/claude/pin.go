package claude

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

var (
	subcommands = strings.Fields(`agents attach auth auto-mode config daemon doctor gateway help import install kill logs mcp
		migrate-installer plugin plugins project purge rc remote-control respawn rm sandbox self-hosted-runner setup-token stop
		ultrareview update upgrade`)
	// Long flags are listed as flagName spells them.
	noSessionFlags  = strings.Fields("bg background help version")
	unpinnableFlags = strings.Fields("sessionid resume continue forksession frompr teleport cloud remote environment tmux")
	// valueFlags take one value, which is not a subcommand even if it looks like one.
	valueFlags = strings.Fields(`n name model fallbackmodel effort agent agents advisor autocompact settings settingsources
		permissionmode permissionprompttool permissionprompts inputformat outputformat jsonschema maxturns maxbudgetusd
		plugindir pluginurl debugfile teammatemode exec ref`)
)

// SessionIDArgs implements [agent.Pinner].
func (Adapter) SessionIDArgs(id model.SessionID) []string {
	return []string{"--session-id", string(id)}
}

// JudgeArgs implements [agent.Pinner].
func (Adapter) JudgeArgs(args []agent.Arg) agent.CommandKind {
	kind := agent.NewSession
	var isValue bool
	for i, arg := range args {
		isFlag := strings.HasPrefix(arg.Text, "-")
		switch {
		case arg.Text == "--" && !isValue:
			return kind // the rest is a prompt
		case isFlag:
			kind = max(kind, judgeFlag(arg.Text))
		case !isValue && slices.Contains(subcommands, arg.Text):
			return agent.NoSession
		case i == 0 && !arg.Quoted:
			kind = agent.OtherSession // a prompt, or a subcommand newer than our list
		}
		isValue = isFlag && !strings.Contains(arg.Text, "=") && takesValue(flagName(arg.Text))
	}
	return kind
}

func takesValue(name string) bool {
	return slices.Contains(valueFlags, name) || strings.Contains(name, "systemprompt")
}

func judgeFlag(flag string) agent.CommandKind {
	name := flagName(flag)
	abbreviates := func(full string) bool { return name != "" && strings.HasPrefix(full, name) }
	switch isLong := strings.HasPrefix(flag, "--"); {
	case slices.Contains(noSessionFlags, name), flag == "-h", flag == "-v":
		return agent.NoSession
	case slices.Contains(unpinnableFlags, name), isLong && slices.ContainsFunc(unpinnableFlags, abbreviates):
		return agent.OtherSession
	case !isLong && strings.ContainsAny(flag, "cr"): // short flags can be run together
		return agent.OtherSession
	default:
		return agent.NewSession
	}
}

// flagName returns the same name for each spelling of a flag, such as --session-id=X and --sessionId.
func flagName(flag string) string {
	name, _, _ := strings.Cut(flag, "=")
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))
}
