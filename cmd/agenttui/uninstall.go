package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/agent/agents"
)

func newUninstallCommand(*app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:       "uninstall [AGENT]",
		Short:     "Remove agenttui's hooks from your agents",
		Long:      "Remove agenttui's hooks from every agent, or from the one named. Your own settings stay, later edits included.",
		Args:      usage(cobra.MaximumNArgs(1)),
		ValidArgs: agentNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			sites, err := namedSites(args, func(site agents.Site) bool {
				command, err := site.Installed()
				return command != nil || err != nil
			})
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if len(sites) == 0 {
				fmt.Fprintln(out, "No agent has agenttui's hooks.")
			}
			return forEachSite(sites, func(site agents.Site) error {
				plan, err := site.PlanUninstall()
				switch {
				case err != nil:
					return err
				case plan.IsEmpty():
					printResult(out, site, "no hooks of agenttui's in "+plan.Path)
				case dryRun:
					printDiff(out, plan)
				default:
					if err := plan.Apply(); err != nil {
						return err
					}
					printResult(out, site, "removed hooks from "+plan.Path)
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes as a diff, and make none")
	return cmd
}
