package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/sender/acp"
	"github.com/agenttui/agenttui/internal/setup/home"
)

func newACPCommand(a *app) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "acp [flags] -- COMMAND...",
		Short: "Stand between an editor and an agent that speaks ACP",
		Long: `Run an agent for an editor that speaks the Agent Client Protocol, such as Zed.
Each session gets a row, and its permission requests show in the dashboard too.
The first answer wins. Give the editor this command in place of the agent's own.`,
		Example: `  agenttui acp -- gemini --acp
  agenttui acp --agent goose -- /opt/goose/run acp`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name the agent to run, as in: agenttui acp -- gemini --acp")
			}
			status, err := acp.Run(args, acp.Options{Home: a.proxyHome(), Agent: cmp.Or(agents.Named(name), a.agentOf(args))})
			if status != 0 {
				return statusError(status)
			}
			return err
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&name, "agent", "", "the agent's `name`, for its rows and for rules (default: that of COMMAND)")
	return cmd
}

// proxyHome cannot fail. With no folder there is no bridge, but a proxy can still run its agent and report a lost host to it.
func (a *app) proxyHome() home.Home {
	folder, err := a.home()
	if err != nil {
		return home.At(os.DevNull)
	}
	return folder
}
