package advice

import (
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

// severalTasks is how many different tasks make a rule for all of a runner's tasks worth proposing.
const severalTasks = 3

// candidate is the rule to propose for a part of a request.
type candidate struct {
	rule model.Rule
	// allTasks is the rule for every task of its runner, if it is for a task.
	allTasks model.Rule
}

// candidatesOf returns the rules that a request lacks, or none if one of them is not to be proposed.
func candidatesOf(request *Past, present *rules.Set) []candidate {
	var found []candidate
	if request.Call.Use != policy.RunsCommand {
		for _, rule := range toolCandidates(request.Call) {
			found = append(found, candidate{rule: forAsker(rule, request.Asker)})
		}
		return found
	}
	for _, cmd := range present.Uncovered(request.Call, request.Asker) {
		if cmd.ReadOnly {
			found = append(found, candidate{rule: forAsker(model.Rule{Preset: model.PresetReadOnly}, request.Asker)})
			continue
		}
		c := commandOf(cmd)
		if c.verb == 0 || c.grave {
			return nil
		}
		next := candidate{rule: forAsker(c.rule(c.verb), request.Asker)}
		if c.task {
			next.allTasks = forAsker(c.rule(c.wide), request.Asker)
		}
		found = append(found, next)
	}
	return found
}

// numbering gives each rule a number, from 1.
type numbering struct {
	list    []model.Rule
	numbers map[model.Rule]int
}

func (n *numbering) number(rule model.Rule) int {
	if n.numbers[rule] == 0 {
		n.list = append(n.list, rule)
		n.numbers[rule] = len(n.list)
	}
	return n.numbers[rule]
}

func (n *numbering) rules(numbers []int) []model.Rule {
	list := make([]model.Rule, len(numbers))
	for i, number := range numbers {
		list[i] = n.list[number-1]
	}
	return list
}

// candidates returns the rules that may be proposed, and which of them the requests need.
func (s *suggester) candidates(present *rules.Set) (*numbering, []need) {
	lacking := make([][]candidate, len(s.asked))
	for i, request := range s.asked {
		lacking[i] = candidatesOf(request, present)
	}
	runners := s.busyRunners(lacking)
	all := &numbering{numbers: map[model.Rule]int{}}
	numbers := make([][]int, len(lacking))
	for i, candidates := range lacking {
		for _, c := range candidates {
			if slices.Contains(runners, c.allTasks) {
				c.rule = c.allTasks
			}
			numbers[i] = append(numbers[i], all.number(c.rule))
		}
	}

	var needs []need
	everything, places := s.with(all.list), map[string]int{}
	for i, request := range s.asked {
		if len(numbers[i]) == 0 || !request.isAllowedBy(everything) { // as when it may be what a deny rule is about
			continue
		}
		slices.Sort(numbers[i])
		candidates := slices.Compact(numbers[i])
		key := fmt.Sprint(candidates)
		if _, seen := places[key]; !seen {
			places[key], needs = len(needs), append(needs, need{candidates: candidates})
		}
		needs[places[key]].requests++
	}
	return all, needs
}

// busyRunners returns a rule for all the tasks of each runner that was asked for several, none of which was denied.
func (s *suggester) busyRunners(lacking [][]candidate) []model.Rule {
	var runners []model.Rule
	seen, tasks := map[model.Rule]bool{}, map[model.Rule]int{}
	for _, c := range slices.Concat(lacking...) {
		if c.allTasks.Command == "" || seen[c.rule] {
			continue
		}
		seen[c.rule] = true
		if tasks[c.allTasks]++; tasks[c.allTasks] == severalTasks && !s.coversADenial(c.allTasks) {
			runners = append(runners, c.allTasks)
		}
	}
	return runners
}

// coversADenial reports whether a rule covers any command of a denied request.
func (s *suggester) coversADenial(rule model.Rule) bool {
	set := rules.NewSet([]model.Rule{rule}, s.env)
	return slices.ContainsFunc(s.denied, func(request *Past) bool {
		return len(set.Uncovered(request.Call, request.Asker)) < len(request.Call.Commands)
	})
}
