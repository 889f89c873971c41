// Package advice says which rules are worth writing: for one request, and for
// many past ones. It also says what a change to the rules would do. Each claim
// is checked with package rules, and like that package it does no I/O.
package advice

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

// Past is a request that was made.
type Past struct {
	Call policy.Call
	// Asker has no session id if the request is not from the journal.
	Asker   rules.Asker
	Summary string
	// Outcome is empty when it is not known. It is a decision only if an operator made it.
	Outcome model.Outcome
	// Replaced says that an operator approved another command in its place. It then has no Outcome.
	Replaced bool
	// ByRule says that a rule decided it, so that it was no question to save.
	ByRule bool
}

func (p *Past) isAllowedBy(set *rules.Set) bool {
	return set.Judge(p.Call, p.Asker).Action == model.RuleAllow
}

// forAsker makes a rule an allow rule, which names the asker's agent if it must.
func forAsker(rule model.Rule, asker rules.Asker) model.Rule {
	rule.Action = model.RuleAllow
	if asker.Sandboxed {
		rule.Agent = asker.Session.Agent
	}
	return rule
}

// projectOf returns the folder that a rule for the call's project would be in, or "".
func projectOf(call policy.Call, env policy.Env) string {
	project := cmp.Or(call.MainRoot, call.Root)
	if project == "" || env.Home == "" {
		return project
	}
	if below, err := filepath.Rel(env.FollowLinks(env.Home), project); err == nil && filepath.IsLocal(below) {
		return filepath.Join("~", below)
	}
	return project
}

// examples gathers requests by their summaries.
type examples struct {
	list []model.Example
	at   map[string]int
}

func (e *examples) add(summary string, against bool) {
	at, seen := e.at[summary]
	if !seen {
		if e.at == nil {
			e.at = map[string]int{}
		}
		at, e.at[summary] = len(e.list), len(e.list)
		e.list = append(e.list, model.Example{Summary: summary})
	}
	e.list[at].Count++
	e.list[at].Against = e.list[at].Against || against
}

// first returns up to n: those that went against an operator, and then the most common.
func (e *examples) first(n int) []model.Example {
	sorted := slices.SortedStableFunc(slices.Values(e.list), func(a, b model.Example) int {
		switch {
		case a.Against == b.Against:
			return b.Count - a.Count
		case a.Against:
			return -1
		default:
			return 1
		}
	})
	return sorted[:min(n, len(sorted))]
}

// AsOf returns the requests as if they were made at one time, so that a rule with a time limit covers all or none.
func AsOf(requests []Past, now time.Time) []Past {
	requests = slices.Clone(requests)
	for i := range requests {
		requests[i].Asker.Now = now
	}
	return requests
}
