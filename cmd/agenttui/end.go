package main

import "github.com/spf13/cobra"

func newEndCommand(*app) *cobra.Command { return &cobra.Command{Use: "end"} }
