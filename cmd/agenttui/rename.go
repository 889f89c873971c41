package main

import "github.com/spf13/cobra"

func newRenameCommand(*app) *cobra.Command { return &cobra.Command{Use: "rename"} }
