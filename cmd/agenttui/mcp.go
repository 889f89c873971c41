package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/mcp"
	"github.com/agenttui/agenttui/model"
)

func newMCPCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the MCP tool by which headless Claude Code runs ask the dashboard",
		Example: `  claude -p 'run the tests' --permission-prompt-tool mcp__agenttui__approve \
    --mcp-config '{"mcpServers":{"agenttui":{"command":"agenttui","args":["mcp"]}}}'`,
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := a.home()
			if err != nil {
				return err
			}
			return mcp.Serve(cmd.Context(), mcp.Options{
				Home:     folder,
				Session:  model.SessionID(os.Getenv(stream.SessionVariable)),
				Warnings: cmd.ErrOrStderr(),
			})
		},
	}
}
