package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/shell"
	"github.com/agenttui/agenttui/model"
)

// fit is how surely an ask or a deny rule is about a call.
type fit int

const (
	noFit fit = iota
	// mayFit is too little to deny a call, and enough to keep it from being allowed.
	mayFit
	fits
)

// restricts says whether an ask or a deny rule is about any part of a call.
func (r *rule) restricts(call policy.Call) fit {
	if r.Action == model.RuleAllow {
		return noFit
	}
	if r.Command != "" || r.Preset != "" {
		best := noFit
		for _, cmd := range call.Commands {
			if r.reaches(call, call.Folder) || r.reaches(call, cmd.Folder) {
				best = max(best, r.restrictsCommand(cmd))
			}
		}
		return best
	}
	reached := r.reaches(call, call.Folder) || slices.ContainsFunc(call.Paths, func(p policy.Path) bool { return r.reaches(call, p.Absolute) })
	if reached && (r.Tool == "" || r.namesTool(call)) &&
		(r.Path == "" || slices.ContainsFunc(call.Paths, r.path.touches)) &&
		(r.Host == "" || slices.ContainsFunc(call.Hosts, r.namesHost)) {
		return fits
	}
	return noFit
}

// restrictsCommand takes the rule's other words in order, and its options anywhere, since
// `git push origin --force` is the command that a rule for `git push --force` is about.
func (r *rule) restrictsCommand(cmd policy.Command) fit {
	if r.Preset != "" {
		if cmd.ReadOnly {
			return fits
		}
		return noFit
	}
	words := r.words
	for len(words) > 0 && words[0].IsLiteral() && slices.Contains(cmd.Wrappers, words[0][0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return fits
	}
	if !words[0].Match(cmd.Name) && filepath.Base(words[0].String()) != cmd.Name {
		return noFit
	}
	operands, isLeading := slices.DeleteFunc(slices.Clone(cmd.Expanded), shell.IsOption), true
	for _, pattern := range words[1:] {
		if shell.IsOption(pattern[0]) {
			if !slices.ContainsFunc(cmd.Expanded, func(arg string) bool { return isOptionOf(pattern, arg) }) {
				return noFit
			}
			continue
		}
		at := slices.IndexFunc(operands, pattern.Match)
		if at < 0 {
			return noFit
		}
		operands, isLeading = operands[at+1:], isLeading && at == 0
	}
	switch {
	case isLeading:
		return fits
	case cmd.ReadOnly: // as in git log --grep push
		return noFit
	default: // what comes between may be the value of an option, as in kubectl --context prod delete
		return mayFit
	}
}

// isOptionOf matches an option with its value attached, and short ones in a cluster.
func isOptionOf(pattern shell.Pattern, arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	if pattern.Match(arg) || pattern.Match(name) {
		return true
	}
	option := pattern.String()
	isCluster := func(text string) bool { return shell.IsOption(text) && text[1] != '-' }
	return len(option) == 2 && isCluster(option) && isCluster(name) && strings.Contains(name[1:], option[1:])
}
