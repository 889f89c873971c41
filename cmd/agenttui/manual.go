//go:build manual

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The release is built without this tag, so that no hook pays for a Markdown parser.
func init() {
	commandGroups = append(commandGroups, commandGroup{"Release:", []newCommand{newManualCommand}})
}

func newManualCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:    "manual FOLDER VERSION",
		Short:  "Write the man pages",
		Hidden: true,
		Args:   usage(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			root := cmd.Root()
			root.DisableAutoGenTag = true
			return doc.GenManTree(root, &doc.GenManHeader{Source: "agenttui " + args[1], Manual: "agenttui manual"}, args[0])
		},
	}
}
