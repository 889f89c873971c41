package main

import "github.com/spf13/cobra"

func newSendCommand(*app) *cobra.Command { return &cobra.Command{Use: "send"} }
