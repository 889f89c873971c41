package main

import "github.com/spf13/cobra"

func newLandCommand(*app) *cobra.Command { return &cobra.Command{Use: "land"} }
