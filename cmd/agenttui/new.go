package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/client/launch"
	"github.com/agenttui/agenttui/internal/client/start"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/sys/tilde"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

type newFlags struct {
	agent, dir, branch string
	stay, asJSON       bool
}

func newNewCommand(a *app) *cobra.Command {
	var f newFlags
	cmd := &cobra.Command{
		Use:   "new [--agent NAME] [--dir DIR] [--worktree BRANCH] [PROMPT]",
		Short: "Start a session, or one in a new worktree",
		Long: `Start an agent in a new tmux window, or in this terminal when outside tmux.

With --worktree it works on a new branch in a new git worktree, where the
set-up command from config.toml runs first. Put -- before a prompt that
starts with -.`,
		Example:           "  agenttui new 'fix the flaky test'\n  agenttui new --agent codex --worktree fix-login --stay 'fix the login form'",
		Args:              onePrompt,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().StringVar(&f.agent, "agent", "", "the `name` of the agent (default: the first on the PATH of "+strings.Join(agentNames(), ", ")+")")
	cmd.Flags().StringVar(&f.dir, "dir", "", "the `folder` to start in, or to make the worktree from (default: this one)")
	cmd.Flags().StringVar(&f.branch, "worktree", "", "make a worktree with this new `branch`, and start there")
	cmd.Flags().BoolVar(&f.stay, "stay", false, "stay in this window, rather than go to the new one")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print what was started as JSON")
	// These fail only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(agentNames(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("worktree", cobra.NoFileCompletions)
	_ = cmd.MarkFlagDirname("dir")
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.check(cmd, len(*remotes) > 0); err != nil {
			return err
		}
		if err := a.checkOperator(cmd.Context()); err != nil {
			return err
		}
		if len(*remotes) > 0 {
			return a.runRemotely(cmd.Context(), *remotes, slices.Concat([]string{"new"}, f.forRemote(), []string{"--"}, args)...)
		}
		return a.startSession(cmd, f, strings.Join(args, ""))
	}
	return cmd
}

func onePrompt(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return usagef("give the prompt as one argument, in quotes")
	}
	return nil
}

func (f newFlags) check(cmd *cobra.Command, isRemote bool) error {
	// A script's unset variable must not put an agent to work in the wrong checkout.
	for _, name := range []string{"agent", "dir", "worktree"} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty", name)
		}
	}
	switch _, known := agents.Lookup(agents.Named(f.agent)); {
	case f.agent != "" && !known:
		return usagef("there is no agent called %q; choose from %s", f.agent, strings.Join(agentNames(), ", "))
	case f.stay && isRemote:
		return usagef("--stay does not go with --remote, where the agent takes this terminal")
	default:
		return nil
	}
}

// forRemote returns the flags that were given, for the same command on another machine.
func (f newFlags) forRemote() []string {
	args := []string{"--agent=" + f.agent, "--dir=" + f.dir, "--worktree=" + f.branch}
	args = slices.DeleteFunc(args, func(arg string) bool { return strings.IndexByte(arg, '=') == len(arg)-1 })
	if f.asJSON {
		args = append(args, "--json")
	}
	return args
}

func (a *app) startSession(cmd *cobra.Command, f newFlags, prompt string) error {
	folder, conf, err := a.config()
	if err != nil {
		return err
	}
	session := model.NewSession{
		Agent: cmp.Or(agents.Named(f.agent), start.Agents()[0]), Dir: tilde.Absolute(f.dir), Prompt: prompt, Branch: f.branch, Stay: f.stay,
	}
	// The set-up has no terminal, so a ctrl+c reaches it only through us.
	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	starter, progress := start.Starter{Home: folder, Worktrees: conf.Worktrees}, newProgressLine()
	defer progress.clear()
	announce := func(started start.Started) error {
		progress.clear()
		return printStarted(cmd.OutOrStdout(), started, f.asJSON)
	}
	if !launch.InTmux() && !f.stay {
		return starter.Here(ctx, session, progress.show, announce)
	}
	started, err := starter.InWindow(ctx, session, progress.show)
	if err != nil {
		return err
	}
	return announce(started)
}

func printStarted(out io.Writer, started start.Started, asJSON bool) error {
	if asJSON {
		return printJSON(out, started)
	}
	line := fmt.Sprintf("Started %s in %s", started.Agent, tilde.Short(started.Dir))
	if started.Branch != "" {
		line += ", on the new branch " + started.Branch
	}
	if started.Pane != nil {
		line += ", in pane " + started.Pane.Address
	}
	_, err := fmt.Fprintln(out, model.Line(line))
	return err
}

// offerNew lets a dashboard start sessions.
func (a *app) offerNew(options *ui.Options, conf config.Config) {
	options.Agents, options.MainCheckout = start.Agents, start.MainCheckout
	options.Launch = func(ctx context.Context, session model.NewSession, progress func(string)) error {
		folder, err := a.home()
		if err == nil {
			err = a.checkOperator(ctx)
		}
		if err == nil {
			_, err = start.Starter{Home: folder, Worktrees: conf.Worktrees}.InWindow(ctx, session, progress)
		}
		return err
	}
}
