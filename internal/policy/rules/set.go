// Package rules says what a list of rules makes of a call. An allow rule covers
// only what it plainly names, while an ask or a deny rule reaches as far as it
// can, so that doubt always ends in a question. Like its parent, it does no I/O.
package rules

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/indirect"
	"github.com/agenttui/agenttui/model"
)

// Asker is the session that makes a call, and when.
type Asker struct {
	Session model.SessionKey
	// Sandboxed marks an agent that any approval can take out of its sandbox. Only an allow rule that names it applies.
	Sandboxed bool
	Now       time.Time
}

// Set is rules that are ready to judge. It is safe for concurrent use, and a nil one has no rules.
type Set struct {
	// byProgram has the rules for commands that begin with a plain word, and rest has all the others.
	byProgram map[string][]*rule
	rest      []*rule
	// restForShell leaves out of rest what cannot bear on a shell's call.
	restForShell []*rule
}

// NewSet prepares rules. It leaves out any that [Validate] refuses.
func NewSet(list []model.Rule, env policy.Env) *Set {
	s := &Set{byProgram: map[string][]*rule{}}
	for _, written := range list {
		r, err := compile(written, env)
		switch {
		case err != nil:
		case len(r.words) > 0 && r.words[0].IsLiteral():
			s.byProgram[r.program()] = append(s.byProgram[r.program()], r)
		default:
			if s.rest = append(s.rest, r); !r.allowsNoCommand() {
				s.restForShell = append(s.restForShell, r)
			}
		}
	}
	return s
}

// Judge says what to do with a call. Deny beats ask, and ask beats allow.
func (s *Set) Judge(call policy.Call, asker Asker) model.Verdict {
	verdict := model.Verdict{Action: model.RuleAsk, Why: call.Barred, Warnings: slices.Clone(call.Warnings)}
	if call.Kind != model.KindApproval {
		return verdict
	}
	candidates := s.candidates(call, asker)
	var nearly *rule
	for _, r := range candidates {
		switch fit := r.restricts(call); {
		case fit == fits && r.Action == model.RuleDeny:
			verdict.Action, verdict.Rules, verdict.Why = model.RuleDeny, []model.Rule{r.Rule}, "a rule denies it"
			return verdict
		case fit == fits:
			verdict.Rules, verdict.Why = append(verdict.Rules, r.Rule), "a rule says to ask"
			if reason := model.Line(r.Reason); reason != "" && !slices.Contains(verdict.Warnings, reason) {
				verdict.Warnings = append(verdict.Warnings, reason)
			}
		case fit == mayFit:
			nearly = r
		}
	}
	switch {
	case verdict.Why != "":
	case nearly != nil:
		verdict.Why = model.Line("it may be what this rule is about: " + nearly.String())
	default:
		if verdict.Rules, verdict.Why = allow(candidates, call); verdict.Why == "" {
			verdict.Action = model.RuleAllow
		}
	}
	return verdict
}

// Uncovered returns the commands of a call that need an allow rule, and have none.
func (s *Set) Uncovered(call policy.Call, asker Asker) []policy.Command {
	candidates := s.candidates(call, asker)
	return slices.DeleteFunc(needingRules(call), func(cmd policy.Command) bool { return coverOf(candidates, call, cmd) != nil })
}

// candidates returns the rules that apply to an asker, and that may be about its call.
func (s *Set) candidates(call policy.Call, asker Asker) []*rule {
	if s == nil {
		return nil
	}
	rest := s.rest
	if call.Use == policy.RunsCommand {
		rest = s.restForShell
	}
	found, seen := slices.Clone(rest), map[string]bool{}
	for _, cmd := range call.Commands {
		for _, program := range append([]string{cmd.Name}, cmd.Wrappers...) {
			if !seen[program] {
				found, seen[program] = append(found, s.byProgram[program]...), true
			}
		}
	}
	return slices.DeleteFunc(found, func(r *rule) bool { return !r.appliesTo(asker) })
}

// allow returns the rules that together cover a call, or else why they do not.
func allow(candidates []*rule, call policy.Call) (covering []model.Rule, why string) {
	if call.Use != policy.RunsCommand {
		if at := slices.IndexFunc(candidates, func(r *rule) bool { return r.coversTool(call) }); at >= 0 {
			return []model.Rule{candidates[at].Rule}, ""
		}
		return nil, model.Line("no rule allows this use of " + call.Tool)
	}
	for _, cmd := range needingRules(call) {
		r := coverOf(candidates, call, cmd)
		if r == nil {
			return nil, whyUncovered(candidates, cmd)
		}
		if !slices.Contains(covering, r.Rule) {
			covering = append(covering, r.Rule)
		}
	}
	if len(covering) == 0 {
		return nil, "it has no command for a rule to allow"
	}
	return covering, ""
}

// needingRules leaves out the commands that only prepare for others. With no others, they count as reading.
func needingRules(call policy.Call) []policy.Command {
	commands := slices.DeleteFunc(slices.Clone(call.Commands), func(cmd policy.Command) bool { return cmd.Neutral })
	if len(commands) == 0 && len(call.Commands) > 0 {
		commands = append(commands, call.Commands[0])
		commands[0].ReadOnly = true
	}
	return commands
}

func coverOf(candidates []*rule, call policy.Call, cmd policy.Command) *rule {
	if at := slices.IndexFunc(candidates, func(r *rule) bool { return r.coversCommand(call, cmd) }); at >= 0 {
		return candidates[at]
	}
	return nil
}

func whyUncovered(candidates []*rule, cmd policy.Command) string {
	const shownWords = 3
	words := append([]string{cmd.Program}, cmd.Args...)
	why := "no rule allows " + Quote(words[:min(len(words), shownWords)])
	hasPreset := slices.ContainsFunc(candidates, func(r *rule) bool { return r.Preset != "" })
	switch {
	case len(cmd.Indirect) > 0:
		why += ": " + cmd.Indirect[0].Why
	case indirect.LastTask(cmd.Command) > 0:
		why += ": a rule must name each of its tasks"
	case hasPreset && cmd.NotReadOnly != "":
		why += ": " + cmd.NotReadOnly
	}
	const maxRunes = 200
	if runes := []rune(why); len(runes) > maxRunes {
		why = string(runes[:maxRunes]) + "…"
	}
	return model.Line(why)
}
