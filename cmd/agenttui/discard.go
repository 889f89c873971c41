package main

import "github.com/spf13/cobra"

func newDiscardCommand(*app) *cobra.Command { return &cobra.Command{Use: "discard"} }
