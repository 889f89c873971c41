package doctor

import (
	"fmt"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
)

// checkRules reads the file itself, so it needs no bridge.
func checkRules(path string, env policy.Env, b *bridge) Check {
	about := subject{name: "rules"}
	entries, err := rulefile.Load(path)
	switch {
	case err != nil:
		return about.fail(strings.ReplaceAll(err.Error(), "\n", "; "), "Correct the file. Until then no rule applies, not even one that denies.")
	case len(entries) == 0:
		return about.ok("none in " + path + ", so every request waits for you")
	case b.predatesRules:
		return about.warn("the running bridge is older than rules, and applies none", "Run `agenttui bridge stop`. The dashboard starts one that does.")
	}
	var notes []string
	for _, listed := range rulefile.Listed(entries, env, time.Now()) {
		if listed.Note != "" {
			notes = append(notes, fmt.Sprintf("%s:%d: %s: %s", path, listed.Line, listed.Rule, listed.Note))
		}
	}
	if len(notes) > 0 {
		return about.warn(strings.Join(notes, "; "), "Correct the rule, or remove it. `agenttui rules ls` gives the id for `agenttui rules rm`.")
	}
	return about.ok(fmt.Sprintf("%d in %s", len(entries), path))
}
