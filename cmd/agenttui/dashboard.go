package main

import "github.com/spf13/cobra"

func newDashboardCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "agenttui",
		Short: "One dashboard for the coding agents that wait for you",
	}
}
