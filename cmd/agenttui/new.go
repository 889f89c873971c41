package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/pane/jump"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/ui"
)

func newNewCommand(*app) *cobra.Command { return &cobra.Command{Use: "new"} }

// offerNew lets a dashboard start sessions.
func (a *app) offerNew(options *ui.Options, _ config.Config) {
	options.Start = func(ctx context.Context, dir string) error {
		folder, err := a.home()
		if err != nil {
			return err
		}
		return jump.Start(ctx, folder, dir)
	}
}
