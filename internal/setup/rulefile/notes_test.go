package rulefile

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

func TestARuleCanNameAnyAgentAndASlipIsPointedOut(t *testing.T) {
	t.Parallel()
	for agent, isSlip := range map[model.Agent]bool{"": false, "claude": false, "agent.py": false, "My Agent": false, "claud": true, "claude-work": true} {
		path := filepath.Join(t.TempDir(), "rules.toml")
		must(t, Change(path, adding(model.Rule{Action: model.RuleAllow, Command: "make test", Agent: agent})))
		entries, err := Load(path)
		must(t, err)
		listed := Listed(entries, review.Env(home.Home{}, ""), time.Now())[0]
		if listed.Agent != agent || strings.HasSuffix(listed.Note, `did you mean "claude"?`) != isSlip {
			t.Errorf("the rule for %q is listed as %+v", agent, listed)
		}
	}
}
