package conversation

import (
	"cmp"
	"slices"

	"github.com/agenttui/agenttui/internal/agent"
)

// maxUnpaired bounds the calls that wait for a result, and the results that wait for a call.
const maxUnpaired = 128

// callPairs brings calls and their results together, as a file is read forwards.
type callPairs struct {
	calls   []agent.Step
	results []agent.CallResult
}

type pair struct {
	step   agent.Step
	result agent.CallResult
}

// match takes a line, and returns the calls that now have their results.
func (p *callPairs) match(entry agent.Entry) (pairs []pair) {
	for _, step := range entry.Steps {
		if step.Call.ID != "" {
			step.Call.Input, step.Fingerprint, step.Proposed = "", "", counts(step.Proposed)
			p.calls = keepLast(append(p.calls, step), maxUnpaired)
		}
	}
	for _, result := range entry.Results {
		result.Changed = counts(result.Changed)
		if early := slices.IndexFunc(p.results, func(r agent.CallResult) bool { return r.Early && r.ID == result.ID }); early >= 0 {
			result.Changed = cmp.Or(result.Changed, p.results[early].Changed)
			p.results = slices.Delete(p.results, early, early+1)
		}
		p.results = keepLast(append(p.results, result), maxUnpaired)
	}
	p.results = slices.DeleteFunc(p.results, func(result agent.CallResult) bool {
		call := slices.IndexFunc(p.calls, func(step agent.Step) bool { return step.Call.ID == result.ID })
		if call < 0 || result.Early {
			return false
		}
		pairs = append(pairs, pair{p.calls[call], result})
		p.calls = slices.Delete(p.calls, call, call+1)
		return true
	})
	return pairs
}

// counts drops a patch's text but for a mark that there was one, since a patch that changes no line is still the answer.
func counts(patch agent.Patch) agent.Patch {
	if patch.Text != "" {
		patch.Text = "…"
	}
	return patch
}

func keepLast[T any](list []T, count int) []T {
	return slices.Delete(list, 0, max(0, len(list)-count))
}
