// Package doctor checks a set-up, and says how to mend what is wrong with it.
package doctor

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// patience bounds each wait for another process.
const patience = 5 * time.Second

// Status is how a check went.
type Status string

// The statuses. Only a failure keeps agenttui from doing its job.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Check is one finding.
type Check struct {
	Name string `json:"name"`
	// Agent is set for a check of one agent's hooks.
	Agent  model.Agent `json:"agent,omitempty"`
	Status Status      `json:"status"`
	Detail string      `json:"detail"`
	Fix    string      `json:"fix,omitempty"`
	// Dropped has the counts behind the check of that name.
	Dropped []model.Drop `json:"dropped,omitempty"`
	// Drift has the counts behind the check of that name.
	Drift []model.Drift `json:"drift,omitempty"`
}

// Report is every finding, and whether none is a failure.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Run checks the set-up around a folder. If it needs a bridge and none runs, it
// starts one and stops it again. The rules are checked against the disk that env reads.
func Run(ctx context.Context, folder home.Home, env policy.Env) Report {
	bridge := newBridge(folder)
	defer bridge.close()
	folderCheck, bridgeCheck := checkFolder(folder), bridge.check(ctx)
	conf, confCheck := checkConfig(folder.Config, bridge.health)
	checks := []Check{confCheck, checkRules(folder.Rules(), env, bridge), folderCheck, bridgeCheck}
	checks = append(checks, checkJournal(ctx, folder, bridge.health), checkDropped(bridge), checkDrift(bridge))
	checks = append(checks, checkAgents(ctx, conf, bridge)...)
	checks = append(checks, checkPanes(ctx, bridge))
	return reportOf(append(checks, checkAlerts(conf)))
}

func reportOf(checks []Check) Report {
	return Report{OK: !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Fail }), Checks: checks}
}

// Print writes the report for a person.
func (r Report) Print(out io.Writer) {
	const row = "%-4s  %-19s  %s\n"
	for _, check := range r.Checks {
		fmt.Fprintf(out, row, check.Status, strings.TrimSpace(string(check.Agent)+" "+check.Name), model.Line(check.Detail))
		for _, drop := range check.Dropped {
			fmt.Fprintf(out, row, "", "", model.Line(fmt.Sprintf("%s, last at %s: %s", drop.Cause, drop.At.Local().Format(time.DateTime), drop.Latest)))
		}
		for _, drift := range check.Drift {
			fmt.Fprintf(out, row, "", "", model.Line(fmt.Sprintf("%s: %s %s ×%d", agentVersion(drift), drift.Kind, drift.Name, drift.Count)))
		}
		if check.Fix != "" {
			fmt.Fprintf(out, row, "", "", "Fix: "+model.Line(check.Fix))
		}
	}
}

// subject is what a check is about.
type subject struct {
	name  string
	agent model.Agent
}

func (s subject) ok(detail string) Check {
	return Check{Name: s.name, Agent: s.agent, Status: OK, Detail: detail}
}

func (s subject) warn(detail, fix string) Check {
	return Check{Name: s.name, Agent: s.agent, Status: Warn, Detail: detail, Fix: fix}
}

func (s subject) fail(detail, fix string) Check {
	return Check{Name: s.name, Agent: s.agent, Status: Fail, Detail: detail, Fix: fix}
}

func checkConfig(path string, health *model.Health) (config.Config, Check) {
	about := subject{name: "config"}
	conf, err := config.Load(path)
	if err != nil {
		return config.Default(), about.fail(err.Error(), "Correct the file. Until then a running bridge keeps its last good settings, and no new one starts.")
	}
	if text, found := problemOf(health, model.ProblemConfig); found {
		return conf, about.fail(text, "Change that setting in "+path+".")
	}
	if _, err := os.Stat(path); err != nil {
		return conf, about.ok("the defaults, as there is no " + path)
	}
	return conf, about.ok(path)
}

func output(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	printed, err := cmd.Output()
	return strings.TrimSpace(string(printed)), err
}

// await reports whether a condition came true within the limit.
func await(ctx context.Context, limit time.Duration, condition func(context.Context) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for !condition(ctx) {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(10 * time.Millisecond):
		}
	}
	return true
}
