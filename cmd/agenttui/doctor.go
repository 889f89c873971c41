package main

import (
	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/setup/doctor"
)

func newDoctorCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up and say how to mend it",
		Long: "Check the config, the folder, the bridge, the journal, each agent's hooks and tmux, show what the bridge\n" +
			"has dropped, and send a test report through each installed hook. It exits with status 1 if a check fails.",
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := a.home()
			if err != nil {
				return err
			}
			report := doctor.Run(cmd.Context(), folder)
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
	return cmd
}
