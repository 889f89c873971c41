package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/setup/config"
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
	checks := []Check{checkHooks(ctx, site, command, conf, bridge.folder.Dir), checkBinary(ctx, site, command.Binary)}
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
	if command.Home == "" || !filepath.IsAbs(command.Binary) {
		return about.fail("they depend on the agent's environment to find agenttui or its folder", installFix(site))
	}
	if command.Home != dir && !settings.IsSameFile(command.Home, dir) {
		return about.fail(fmt.Sprintf("they report to the folder %s, not %s", command.Home, dir), installFix(site))
	}
	setup := site.Setup(ctx, command.Binary, command.Home, conf.RequestTimeout)
	plan, err := site.PlanInstall(setup)
	switch {
	case err != nil:
		return about.fail(err.Error(), "Correct the file. "+installFix(site))
	case !plan.IsEmpty():
		return about.warn("they differ from what this agenttui would write in "+site.File.Path, installFix(site)+" With --dry-run it shows how.")
	case setup.Version != "":
		return about.ok(fmt.Sprintf("in %s, for version %s", site.File.Path, setup.Version))
	default:
		return about.ok("in " + site.File.Path)
	}
}

func checkBinary(ctx context.Context, site agents.Site, binary string) Check {
	about := subject{name: "binary", agent: site.Name()}
	printed, err := output(ctx, binary, "--version")
	switch {
	case err != nil:
		return about.fail(fmt.Sprintf("the hooks cannot run %s: %v", binary, err), installFix(site))
	case !strings.HasSuffix(printed, " "+version.String()):
		return about.warn(fmt.Sprintf("%s says %q, and this is version %s", binary, printed, version.String()), installFix(site))
	default:
		return about.ok(binary)
	}
}
