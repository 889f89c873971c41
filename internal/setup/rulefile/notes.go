package rulefile

import (
	"fmt"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

// Listed returns each entry with its id and its note, and no hits.
func Listed(entries []Entry, env policy.Env, now time.Time) []model.ListedRule {
	list := make([]model.ListedRule, len(entries))
	for i, note := range rules.Notes(Rules(entries), env, now) {
		if note == "" {
			note = AgentNote(entries[i].Agent)
		}
		list[i] = model.ListedRule{ID: entries[i].ID(), Rule: entries[i].Rule, Line: entries[i].Line, Note: note}
	}
	return list
}

// AgentNote points out a name that reads as a slip for a known agent's, and is otherwise empty.
// Such a name is no mistake, since `agenttui run` makes any program an agent.
func AgentNote(name model.Agent) string {
	meant, isSlip := config.AgentMeant(string(name))
	if !isSlip {
		return ""
	}
	return fmt.Sprintf("only a program under 'agenttui run' can be the agent %q; did you mean %q?", name, meant)
}
