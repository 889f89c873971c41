package main

import (
	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/sys/version"
)

type newCommand func(*app) *cobra.Command

type commandGroup struct {
	title    string
	commands []newCommand
}

// commandGroups lists every command, in the order of --help.
var commandGroups = []commandGroup{
	{"Get started:", []newCommand{newDemoCommand, newInstallCommand, newDoctorCommand, newUninstallCommand}},
	{"Look:", []newCommand{newLsCommand, newShowCommand, newDiffCommand, newWatchCommand, newStatusCommand, newLogCommand, newAuditCommand}},
	{"Act:", []newCommand{newApproveCommand, newDenyCommand, newRulesCommand, newNextCommand, newQuarantineCommand, newRestoreCommand, newPurgeCommand, newWebCommand}},
	{"Steer:", []newCommand{newSendCommand, newInterruptCommand, newEndCommand, newRenameCommand, newLandCommand, newDiscardCommand}},
	{"Start an agent:", []newCommand{newNewCommand, newResumeCommand, newRunCommand, newPinCommand, newGuardCommand, newACPCommand}},
	{"Report a bug:", []newCommand{newRecordCommand, newReplayCommand}},
	{"Usually run for you:", []newCommand{newBridgeCommand, newHookCommand, newStatusLineCommand, newMCPCommand, newRelayCommand}},
}

func newRootCommand() *cobra.Command {
	a := &app{}
	root := newDashboardCommand(a)
	root.Version = version.String()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Args = noSuchCommand
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.PersistentFlags().StringVar(&a.homeFlag, "home", "", "keep everything, config.toml included, in this `folder` (default $AGENTTUI_HOME, or the XDG folders)")
	cobra.EnableCommandSorting = false
	for _, group := range commandGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, build := range group.commands {
			cmd := build(a)
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}

func noSuchCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if similar := root.SuggestionsFor(args[0]); len(similar) > 0 {
		return usagef("unknown command %q; did you mean %q?", args[0], similar[0])
	}
	return usagef("unknown command %q", args[0])
}

// usage makes a failed check of the arguments exit as wrong usage.
func usage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError{err}
		}
		return nil
	}
}
