package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

func BenchmarkRule(b *testing.B) {
	s := scene.New(b)
	s.WriteFile(filepath.Join(s.State, "rules.toml"), rulefile.Format(manyRules(s, 1000)))
	s.StartBridge()
	a := startAgent(b, s)
	const pause = 5 * time.Millisecond
	answer := func() time.Duration {
		command := a.command()
		a.run(a.hook(bash("PreToolUse", command)))
		rest(pause, pause)
		span := a.start(a.hook(bash("PermissionRequest", command)))()
		if !strings.Contains(span.Stdout, `"allow"`) {
			b.Fatalf("the hook printed %q", span.Stdout)
		}
		a.run(a.hook(bash("PostToolUse", command)))
		return span.Ended.Sub(span.Began)
	}
	fsync := timedSync(b, s)
	taken := inTurns(scaled(300), answer,
		func() time.Duration { rest(pause, pause); return a.statusHook() },
		func() time.Duration { rest(pause, pause); return fsync() })

	ruled, status, synced := taken[0].percentile(50), taken[1].percentile(50), taken[2].percentile(50)
	allowance := float64(synced) / float64(status)
	against := fmt.Sprintf("a status hook (an fsync is %.2f ms, or %.2f of one)", synced.Seconds()*1e3, allowance)
	comparison{"A rule's answer among 1,000, exec to exit", against, taken[0], taken[1], 1.5 + allowance}.report(b)
	b.ReportMetric(ruled.Seconds()*1e3, "rule-ms")
	b.ReportMetric(status.Seconds()*1e3, "status-ms")
	b.ReportMetric(synced.Seconds()*1e3, "fsync-ms")
}

// manyRules returns rules of every sort, of which only the last matches the driver's commands.
func manyRules(s *scene.Scene, count int) (rules []model.Rule) {
	for i := range count - 1 {
		name := fmt.Sprint("other", i)
		sorts := []model.Rule{
			{Action: model.RuleAllow, Command: name + " test"},
			{Action: model.RuleAllow, Command: "make " + name, In: s.Project("driver")},
			{Action: model.RuleDeny, Command: "make " + name, Reason: "not that one"},
			{Action: model.RuleAsk, Command: name + " * deploy"},
			{Action: model.RuleAllow, Tool: "Edit", Path: name + "/**"},
			{Action: model.RuleAllow, Tool: "WebFetch", Host: name + ".example.com"},
			{Action: model.RuleAllow, Tool: "mcp__" + name + "__get_*"},
		}
		rules = append(rules, sorts[i%len(sorts)])
	}
	return append(rules, model.Rule{Action: model.RuleAllow, Command: "make"})
}
