package doctor

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/self"
	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/internal/sys/version"
)

func checkAgents(ctx context.Context, conf config.Config, bridge *bridge) []Check {
	var checks []Check
	anyInstalled := false
	for _, site := range agents.Sites(os.Getenv) {
		about := subject{name: "hooks", agent: site.Name()}
		switch command, err := site.Installed(); {
		case err != nil:
			checks = append(checks, about.fail(err.Error(), "Correct the file. "+installFix(site)))
		case command != nil:
			anyInstalled = true
			checks = append(checks, checkInstalled(ctx, site, *command, conf, bridge)...)
		case site.IsPresent():
			checks = append(checks, about.warn("not installed in "+site.File.Path, installFix(site)))
		}
	}
	if !anyInstalled {
		checks = append(checks, subject{name: "hooks"}.fail("no agent has agenttui's hooks", "Run `agenttui install`."))
	}
	return checks
}

func installFix(site agents.Site) string {
	return fmt.Sprintf("Run `agenttui install %s`.", site.Name())
}

func checkInstalled(ctx context.Context, site agents.Site, command agent.HookCommand, conf config.Config, bridge *bridge) []Check {
	checks := []Check{checkHooks(ctx, site, command, conf, bridge.folder.Dir), checkBinary(ctx, site, command.Expanded(os.Getenv("HOME")).Binary)}
	if !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Fail }) {
		checks = append(checks, checkRoundTrip(ctx, site, command, bridge))
	}
	for _, obstacle := range site.Obstacles(os.Getenv) {
		checks = append(checks, subject{name: "enabled", agent: site.Name()}.fail("the hooks do not run: "+obstacle.Problem, obstacle.Fix))
	}
	return checks
}

func checkHooks(ctx context.Context, site agents.Site, command agent.HookCommand, conf config.Config, dir string) Check {
	about := subject{name: "hooks", agent: site.Name()}
	here := command.Expanded(os.Getenv("HOME"))
	if here.Home == "" || !filepath.IsAbs(here.Binary) {
		return about.fail("they depend on the agent's environment to find agenttui or its folder", installFix(site))
	}
	if here.Home != dir && !settings.IsSameFile(here.Home, dir) {
		return about.fail(fmt.Sprintf("they report to the folder %s, not %s", here.Home, dir),
			installFix(site)+" Add --portable if you copy these settings between machines.")
	}
	setup := site.Setup(ctx, command.Binary, command.Home, conf.RequestTimeout)
	plan, err := site.PlanInstall(setup)
	if err != nil {
		return about.fail(err.Error(), "Correct the file. "+installFix(site))
	}
	if missing := site.MissingEvents(setup); len(missing) > 0 {
		return about.warn("they lack "+strings.Join(missing, ", ")+" in "+site.File.Path, installFix(site))
	}
	if missing := leftOutForSafety(site, setup); len(missing) > 0 {
		return about.warn("the agent's version is unknown, so they lack "+strings.Join(missing, ", "),
			fmt.Sprintf("Put `%s` on the PATH, or start a session. %s", site.Name(), installFix(site)))
	}
	if !plan.IsEmpty() {
		return about.warn("they differ from what this agenttui would write in "+site.File.Path, installFix(site)+" With --dry-run it shows how.")
	}
	detail := "in " + site.File.Path
	if setup.Version != "" {
		detail += ", for version " + setup.Version
	}
	if command.IsPortable() {
		detail += ", portable"
	}
	return about.ok(detail)
}

// leftOutForSafety returns the events that are missing only because the agent's version is unknown.
func leftOutForSafety(site agents.Site, setup agent.Setup) []string {
	if setup.Version != "" {
		return nil
	}
	setup.Version = agent.Release{math.MaxInt32}.String()
	return site.MissingEvents(setup)
}

func checkBinary(ctx context.Context, site agents.Site, binary string) Check {
	about := subject{name: "binary", agent: site.Name()}
	printed, err := output(ctx, binary, "--version")
	lasting, errLasting := self.Path()
	switch {
	case err != nil:
		return about.fail(fmt.Sprintf("the hooks cannot run %s: %v", binary, err), installFix(site))
	case !strings.HasSuffix(printed, " "+version.String()):
		return about.warn(fmt.Sprintf("%s says %q, and this is version %s", binary, printed, version.String()), installFix(site))
	case self.IsVersioned(binary) && errLasting == nil && !self.IsVersioned(lasting):
		return about.warn(fmt.Sprintf("an upgrade may remove %s, while %s would last", binary, lasting), installFix(site))
	default:
		return about.ok(binary)
	}
}
