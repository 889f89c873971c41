package advice

import (
	"cmp"
	"slices"
	"sort"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

const (
	// minSaves is the fewest questions that make a rule worth having.
	minSaves = 2
	// suggestionExamples is how many examples a suggestion has.
	suggestionExamples = 3
)

// Suggest returns up to top allow rules that would have saved the most questions on
// top of the present ones, the best first. None allows what an operator denied or replaced.
func Suggest(present []model.Rule, env policy.Env, past []Past, top int) []model.RuleSuggestion {
	s := suggester{present: present, env: env}
	set := rules.NewSet(present, env)
	for i := range past {
		switch request := &past[i]; {
		case request.ByRule || request.Call.Barred != "" || len(set.Judge(request.Call, request.Asker).Rules) > 0:
		case request.Outcome == model.Denied || request.Replaced:
			rest := *request
			rest.Call.Commands = set.Uncovered(request.Call, request.Asker)
			s.denied = append(s.denied, &rest)
		default:
			s.asked = append(s.asked, request)
		}
	}
	candidates, needs := s.candidates(set)
	chosen := choose(needs, top, func(numbers []int) bool { return s.isAcceptable(candidates.rules(numbers)) })
	return s.measure(candidates.rules(chosen))
}

// suggester has the requests that the present rules leave to a person, and that another rule could allow.
type suggester struct {
	present []model.Rule
	env     policy.Env
	asked   []*Past
	// denied have only the commands that the present rules do not cover, so that a trial needs none of those rules.
	denied []*Past
}

func (s *suggester) with(more []model.Rule) *rules.Set {
	return rules.NewSet(slices.Concat(s.present, more), s.env)
}

func (s *suggester) isAcceptable(more []model.Rule) bool {
	if len(s.denied) == 0 {
		return true
	}
	set := rules.NewSet(more, s.env)
	return !slices.ContainsFunc(s.denied, func(request *Past) bool { return request.isAllowedBy(set) })
}

// measure judges every request to see what the chosen rules save. It leaves out
// any that proves to save too few, because another covers the same.
func (s *suggester) measure(chosen []model.Rule) []model.RuleSuggestion {
	for {
		tallies := s.tally(chosen)
		if weak := slices.IndexFunc(tallies, func(t tally) bool { return len(t.helps) < minSaves }); weak >= 0 {
			chosen = slices.Delete(chosen, weak, weak+1)
			continue
		}
		suggestions := make([]model.RuleSuggestion, len(chosen))
		for i, t := range tallies {
			suggestions[i] = t.suggestion(chosen[i], s.env)
		}
		return suggestions
	}
}

// tally is what one of the chosen rules does.
type tally struct {
	// saves are the requests that the rules before it do not allow, and helps are all that it has a part in.
	saves, helps []*Past
	// with are the later rules that those need.
	with []string
}

func (s *suggester) tally(chosen []model.Rule) []tally {
	tallies := make([]tally, len(chosen))
	if len(chosen) == 0 {
		return tallies
	}
	upTo := make([]*rules.Set, len(chosen))
	for i := range chosen {
		upTo[i] = s.with(chosen[:i+1])
	}
	for _, request := range s.asked {
		if !request.isAllowedBy(upTo[len(upTo)-1]) {
			continue
		}
		last := sort.Search(len(upTo)-1, func(i int) bool { return request.isAllowedBy(upTo[i]) })
		tallies[last].saves = append(tallies[last].saves, request)
		for _, rule := range upTo[last].Judge(request.Call, request.Asker).Rules {
			if i := slices.Index(chosen, rule); i >= 0 {
				t := &tallies[i]
				t.helps = append(t.helps, request)
				if later := chosen[last].Matches(); i < last && !slices.Contains(t.with, later) {
					t.with = append(t.with, later)
				}
			}
		}
	}
	return tallies
}

func (t tally) suggestion(rule model.Rule, env policy.Env) model.RuleSuggestion {
	suggestion, counted := model.RuleSuggestion{Rule: rule}, t.saves
	if len(counted) < minSaves {
		suggestion.With, counted = t.with, t.helps
	}
	var shown examples
	for _, request := range counted {
		shown.add(request.Summary, false)
	}
	suggestion.Saves, suggestion.Examples, suggestion.In = len(counted), shown.first(suggestionExamples), onlyProject(t.helps, env)
	return suggestion
}

// onlyProject returns the project that all the requests were made in, or "" if there is no such one.
func onlyProject(requests []*Past, env policy.Env) string {
	first := requests[0].Call
	top := cmp.Or(first.MainRoot, first.Root)
	for _, request := range requests {
		if request.Asker.Session.ID == "" || cmp.Or(request.Call.MainRoot, request.Call.Root) != top {
			return ""
		}
	}
	return projectOf(first, env)
}
