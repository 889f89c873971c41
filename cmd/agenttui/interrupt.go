package main

import "github.com/spf13/cobra"

func newInterruptCommand(*app) *cobra.Command { return &cobra.Command{Use: "interrupt"} }
