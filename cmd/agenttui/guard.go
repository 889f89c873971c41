package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/guard"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/setup/self"
)

func newGuardCommand(a *app) *cobra.Command {
	var options guard.Options
	var wrapper, fallback string
	cmd := &cobra.Command{
		Use:   "guard [flags] -- COMMAND...",
		Short: "Stand between Claude Code and the editor or SDK that hosts it",
		Long: `Run Claude Code for an editor or an SDK, and show its permission requests in the
dashboard too. If that host is lost, Claude Code is told so, and records no
refusal in your name. A call that is not a stream session runs unchanged.`,
		Example: `  agenttui guard -- claude --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio
  agenttui guard --write-wrapper ~/.local/bin/claude-guard`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if wrapper != "" {
				return a.writeGuardWrapper(cmd, wrapper, args, options)
			}
			if fallback != "" {
				args = guard.WithProgram(args, fallback)
			}
			if len(args) == 0 {
				return usagef("name the command to run, as in: agenttui guard -- claude")
			}
			options.Home = a.proxyHome()
			status, err := guard.Run(args, options)
			if status != 0 {
				return statusError(status)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.BoolVar(&options.KeepOpen, "keep-open", false, "if the host is lost, keep requests open for the dashboard instead of failing them")
	flags.StringVar(&wrapper, "write-wrapper", "", "write a script to this `path` that runs claude, or COMMAND, under guard")
	flags.StringVar(&fallback, "fallback", "", "run this `program` unless COMMAND begins with the absolute path of one")
	return cmd
}

func (a *app) writeGuardWrapper(cmd *cobra.Command, path string, args []string, options guard.Options) error {
	program := string(stream.Agent)
	if len(args) > 1 {
		return usagef("a wrapper runs one program, with the arguments that its host gives")
	} else if len(args) == 1 {
		program = args[0]
	}
	binary, err := self.Path()
	if err != nil {
		return err
	}
	command := []string{binary, "guard"}
	// An editor may lack the environment of the shell that chose the folder.
	if folder, err := a.home(); err == nil && folder == home.At(folder.Dir) {
		command = append(command, "--home", folder.Dir)
	}
	if options.KeepOpen {
		command = append(command, "--keep-open")
	}
	if err := guard.WriteWrapper(path, command, program); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Give that path to your editor or SDK in place of Claude Code's.\n", path)
	return nil
}
