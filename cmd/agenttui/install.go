package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/setup/self"
	"github.com/agenttui/agenttui/model"
)

func newInstallCommand(a *app) *cobra.Command {
	var options installOptions
	cmd := &cobra.Command{
		Use:   "install [AGENT]",
		Short: "Add agenttui's hooks to your agents",
		Long: "Add agenttui's hooks to every agent found on this machine, or to the one named: " + strings.Join(agentNames(), ", ") + ".\n" +
			"Nothing else in an agent's settings changes, and a backup is kept beside them.\n" +
			"Run it again after moving agenttui or upgrading an agent.",
		Args:      usage(cobra.MaximumNArgs(1)),
		ValidArgs: agentNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			sites, err := namedSites(args, agents.Site.IsPresent)
			if err != nil {
				return err
			}
			if len(sites) == 0 {
				return fmt.Errorf("found no agent on this machine; to install for one anyway, name it: agenttui install %s", strings.Join(agentNames(), "|"))
			}
			options.keepForm = !cmd.Flags().Changed("portable")
			return a.install(cmd, sites, options)
		},
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "show the changes as a diff, and make none")
	cmd.Flags().BoolVar(&options.portable, "portable", false, "write paths in your home from ~, for settings that you copy to other machines; later installs keep to it")
	return cmd
}

type installOptions struct {
	dryRun, portable bool
	// keepForm leaves hooks portable or not, as they are. Codex would stop trusting ones that changed.
	keepForm bool
}

func (o installOptions) isPortable(site agents.Site) bool {
	if !o.keepForm {
		return o.portable
	}
	installed, _ := site.Installed() // the install reports a broken file
	return installed != nil && installed.IsPortable()
}

func (a *app) install(cmd *cobra.Command, sites []agents.Site, options installOptions) error {
	folder, conf, err := a.config()
	if err != nil {
		return err
	}
	binary, err := agents.Binary()
	if err != nil {
		return err
	}
	if self.IsVersioned(binary) {
		warn("%s seems to name one version, and no link or shim leads to it; if an upgrade removes it, run `agenttui install` again", binary)
	}
	return forEachSite(sites, func(site agents.Site) error {
		setup := site.Setup(cmd.Context(), binary, folder.Dir, conf.RequestTimeout)
		if options.isPortable(site) {
			setup.Command = setup.Command.Portable(os.Getenv("HOME"))
		}
		return installAt(cmd.OutOrStdout(), site, setup, options.dryRun)
	})
}

func installAt(out io.Writer, site agents.Site, setup agent.Setup, dryRun bool) error {
	plan, err := site.PlanInstall(setup)
	switch {
	case err != nil:
		return err
	case plan.IsEmpty():
		printResult(out, site, "hooks are up to date in "+plan.Path)
	case dryRun:
		printDiff(out, plan)
		return nil
	default:
		if err := plan.Apply(); err != nil {
			return err
		}
		printResult(out, site, "installed hooks in "+plan.Path)
		if !plan.Backup.IsEmpty() {
			printIndented(out, "The file as it was is in "+plan.Backup.Path)
		}
		printIndented(out, site.File.Advice(setup))
	}
	for _, obstacle := range site.Obstacles(os.Getenv) {
		printIndented(out, "They will not run yet: "+obstacle.Problem+". "+obstacle.Fix)
	}
	return nil
}

func agentNames() []string {
	var names []string
	for _, adapter := range agents.All() {
		names = append(names, string(adapter.Name()))
	}
	return names
}

// namedSites returns the agent that args name, or else those that pass the test.
func namedSites(args []string, byDefault func(agents.Site) bool) ([]agents.Site, error) {
	sites := agents.Sites(os.Getenv)
	if len(args) == 0 {
		return slices.DeleteFunc(sites, func(site agents.Site) bool { return !byDefault(site) }), nil
	}
	if at := slices.Index(agentNames(), strings.ToLower(args[0])); at >= 0 {
		return sites[at : at+1], nil
	}
	return nil, usagef("unknown agent %q; choose one of %s", args[0], strings.Join(agentNames(), ", "))
}

// forEachSite goes on after a failure, since one agent's broken file is no reason to skip another's.
func forEachSite(sites []agents.Site, do func(agents.Site) error) error {
	var failures []error
	for _, site := range sites {
		if err := do(site); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w (nothing was changed for this agent)", site.Name(), err))
		}
	}
	return errors.Join(failures...)
}

func printResult(out io.Writer, site agents.Site, message string) {
	fmt.Fprintf(out, "%s: %s\n", site.Name(), model.Line(message))
}

func printIndented(out io.Writer, message string) {
	for line := range strings.Lines(message) {
		fmt.Fprintln(out, " ", model.Line(strings.TrimSpace(line)))
	}
}

func printDiff(out io.Writer, plan agents.Plan) {
	fmt.Fprint(out, model.Text(strings.ReplaceAll(plan.Diff(), "\r\n", "\n")))
}
