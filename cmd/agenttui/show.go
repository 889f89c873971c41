package main

import "github.com/spf13/cobra"

func newShowCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "show SESSION", Short: "PLACEHOLDER"}
}
