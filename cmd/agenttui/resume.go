package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/bridge/names"
	"github.com/agenttui/agenttui/internal/client/launch"
	"github.com/agenttui/agenttui/internal/client/resume"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

// pastListing is what `resume --json` prints.
type pastListing struct {
	Sessions []model.PastSession `json:"sessions"`
}

func newResumeCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "resume [SESSION]",
		Short: "Open a past session again",
		Long: `Resume a past session in its own folder: in a new tmux window, or here when
outside tmux. One that is running is not started twice; you go to its pane.

SESSION is an id, the start of one, or AGENT:ID. With none, pick from a list.
Off a terminal, or with --json, that list is only printed.`,
		Example:           "  agenttui resume\n  agenttui resume 0b1f",
		ValidArgsFunction: a.completePastSessions,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return nil
			case asJSON:
				return usagef("--json prints the list, and takes no SESSION")
			default:
				return oneID(cmd, args)
			}
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as one JSON object")
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, out := cmd.Context(), cmd.OutOrStdout()
		if err := a.checkOperator(ctx); err != nil {
			return err
		}
		if len(*remotes) > 0 {
			return a.runRemotely(ctx, *remotes, resumeArgs(args, asJSON)...)
		}
		sessions, err := a.pastSessions(ctx)
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(out, pastListing{sessions})
		case len(args) == 0 && needTerminal() != nil:
			return printPast(out, sessions)
		default:
			return a.resumeChosen(ctx, out, sessions, args)
		}
	}
	return cmd
}

func resumeArgs(args []string, asJSON bool) []string {
	if asJSON {
		return []string{"resume", "--json"}
	}
	return append([]string{"resume", "--"}, args...)
}

// resumeChosen resumes the session that the argument names, or else the one that the person picks.
func (a *app) resumeChosen(ctx context.Context, out io.Writer, sessions []model.PastSession, args []string) (err error) {
	var session model.PastSession
	if len(args) > 0 {
		session, err = resume.Find(sessions, args[0])
	} else {
		session, err = newPastPicker(out).pick(sessions)
	}
	if err != nil || session.ID == "" {
		return err
	}
	open := resume.Sessions.Here
	if launch.InTmux() {
		open = resume.Sessions.InWindow
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return a.withPast(model.ViaCommand, func(past resume.Sessions) error {
		wasRunning, err := open(past, ctx, session)
		switch title := model.Line(session.Title); {
		case err != nil:
			return fmt.Errorf("cannot resume %s: %w", title, err)
		case wasRunning:
			_, err = fmt.Fprintf(out, "%s is already running. Went to its pane.\n", title)
		default:
			_, err = fmt.Fprintf(out, "Resumed %s in a new window.\n", title)
		}
		return err
	})
}

func (a *app) withPast(via model.Via, work func(resume.Sessions) error) error {
	folder, err := a.home()
	if err != nil {
		return err
	}
	client, err := a.client(via)
	if err != nil {
		return err
	}
	defer client.Close()
	return work(resume.Sessions{Home: folder, Client: client, Getenv: os.Getenv})
}

func (a *app) pastSessions(ctx context.Context) (sessions []model.PastSession, err error) {
	err = a.withPast(model.ViaCommand, func(past resume.Sessions) (err error) {
		given, _ := names.Open(past.Home.Dir) // the bridge tells of a file that it cannot read
		sessions, err = past.List(ctx, given.Of)
		return err
	})
	return sessions, err
}

// completePastSessions offers nothing below an agent, to which the bridge refuses its timeline.
func (a *app) completePastSessions(cmd *cobra.Command, args []string, _ string) (choices []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 || cmd.Flags().Changed("remote") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), glanceTimeout)
	defer cancel()
	sessions, _ := a.pastSessions(ctx)
	for _, s := range sessions {
		choices = append(choices, cobra.CompletionWithDesc(string(s.ID), model.Line(s.Title+": "+s.Topic)))
	}
	return choices, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// offerResume lets a dashboard resume past sessions.
func (a *app) offerResume(options *ui.Options) {
	options.PastSessions = a.pastSessions
	options.Resume = func(ctx context.Context, session model.PastSession) error {
		if err := a.checkOperator(ctx); err != nil {
			return err
		}
		return a.withPast(model.ViaDashboard, func(past resume.Sessions) error {
			_, err := past.InWindow(ctx, session)
			return err
		})
	}
}
