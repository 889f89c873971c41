package main

import (
	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/ui"
)

func newResumeCommand(*app) *cobra.Command { return &cobra.Command{Use: "resume"} }

// offerResume lets a dashboard resume past sessions.
func (a *app) offerResume(*ui.Options, config.Config) {}
