package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/bridge/alert"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/setup/doctor"
)

func newDoctorCommand(a *app) *cobra.Command {
	var asJSON, testAlert bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up and say how to mend it",
		Long: "Check the config, the rules, the folder, the bridge, the journal, each agent's hooks and tmux, show what the\n" +
			"bridge has dropped, and send a test report through each installed hook. It exits with status 1 if a check fails.",
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			diagnose := a.checkSetUp
			if testAlert {
				diagnose = a.tryAlerts
			}
			report, err := diagnose(cmd.Context())
			if err != nil {
				return err
			}
			if !asJSON {
				report.Print(cmd.OutOrStdout())
			} else if err := printJSON(cmd.OutOrStdout(), report); err != nil {
				return err
			}
			if !report.OK {
				return statusError(exitFailure)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().BoolVar(&testAlert, "test-alert", false, "instead, send a test alert by each route that is on, and say how to mend each")
	return cmd
}

func (a *app) checkSetUp(ctx context.Context) (doctor.Report, error) {
	folder, err := a.home()
	if err != nil {
		return doctor.Report{}, err
	}
	return doctor.Run(ctx, folder, review.Env(folder, "")), nil
}

func (a *app) tryAlerts(ctx context.Context) (doctor.Report, error) {
	_, conf, err := a.config()
	if err != nil {
		return doctor.Report{}, err
	}
	var page string
	if snapshot, err := a.glance(ctx); err == nil && len(snapshot.Pages) > 0 { // with no bridge there is no page
		page = snapshot.Pages[0].URL
	}
	var deliveries []doctor.Delivery
	for _, sent := range alert.SendTest(ctx, conf, page) {
		deliveries = append(deliveries, doctor.Delivery{Route: string(sent.Route), Program: sent.Program, Err: sent.Err})
	}
	return doctor.TryAlerts(ctx, conf, alert.TestAlert(), deliveries), nil
}
