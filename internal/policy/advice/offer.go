package advice

import (
	"cmp"
	"slices"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

// Offer returns the ways to make a rule from a request, on top of the present rules.
func Offer(present []model.Rule, env policy.Env, request Past) model.RuleOffer {
	call, set := request.Call, rules.NewSet(present, env)
	offer := model.RuleOffer{Forms: [][]model.Rule{}, Project: projectOf(call, env), Barred: call.Barred}
	if call.Kind != model.KindApproval {
		return offer // no rule of any action is about it
	}
	if offer.Barred == "" {
		forms, usual := formsOf(call, needingRules(set, request), true)
		why := ""
		offer.Forms, offer.Usual = tidy(forms, usual, request.Asker, func(form []model.Rule) bool {
			verdict := rules.NewSet(slices.Concat(present, form), env).Judge(call, request.Asker)
			why = verdict.Why
			return verdict.Action == model.RuleAllow
		})
		if len(offer.Forms) > 0 {
			return offer
		}
		offer.Barred = cmp.Or(why, "only a rule that allows nearly anything would cover it")
	}
	forms, usual := formsOf(call, worthRestricting(call), false)
	offer.Forms, offer.Usual = tidy(forms, usual, request.Asker, func([]model.Rule) bool { return true })
	return offer
}

// needingRules returns the commands that have no rule yet. If all have one, a new rule is about them all.
func needingRules(set *rules.Set, request Past) []policy.Command {
	if uncovered := set.Uncovered(request.Call, request.Asker); len(uncovered) > 0 {
		return uncovered
	}
	return (*rules.Set)(nil).Uncovered(request.Call, request.Asker)
}

// worthRestricting returns the commands that an ask or a deny rule would be about.
func worthRestricting(call policy.Call) []policy.Command {
	commands := (*rules.Set)(nil).Uncovered(call, rules.Asker{})
	if slices.ContainsFunc(commands, changesThings) {
		return slices.DeleteFunc(commands, func(cmd policy.Command) bool { return cmd.ReadOnly })
	}
	return commands
}

func changesThings(cmd policy.Command) bool { return !cmd.ReadOnly }

func formsOf(call policy.Call, commands []policy.Command, toAllow bool) (forms [][]model.Rule, usual int) {
	switch {
	case call.Use != policy.RunsCommand:
		return toolForms(call)
	case !toAllow:
		return [][]model.Rule{formAt(commands, command.spelled), formAt(commands, command.named)}, 1
	case !slices.ContainsFunc(commands, changesThings):
		return [][]model.Rule{formAt(commands, command.narrowest), formAt(commands, command.byVerb), {{Preset: model.PresetReadOnly}}}, 2
	}
	others := slices.DeleteFunc(slices.Clone(commands), func(cmd policy.Command) bool { return cmd.ReadOnly })
	for _, cut := range []func(command) int{command.narrowest, command.byVerb, command.usual, command.widest} {
		form := formAt(others, cut)
		if form != nil && len(others) < len(commands) {
			form = append(form, model.Rule{Preset: model.PresetReadOnly})
		}
		forms = append(forms, form)
	}
	return forms, 2
}

// Each of these says how many words a form takes of a command, or 0 if it has no rule for it.

func (c command) narrowest() int { return c.exact }

func (c command) byVerb() int {
	if c.grave || c.verb == 0 {
		return c.exact
	}
	return c.verb
}

func (c command) usual() int {
	if c.task {
		return c.wide
	}
	return c.byVerb()
}

func (c command) widest() int { return cmp.Or(c.wide, c.verb, c.exact) }

func (c command) spelled() int { return len(c.words) }

func (c command) named() int { return cmp.Or(c.verb, len(c.words)) }

// formAt returns a rule for each command, or none if one of them can have none.
func formAt(commands []policy.Command, cut func(command) int) []model.Rule {
	var form []model.Rule
	for _, cmd := range commands {
		c := commandOf(cmd)
		n := cut(c)
		if n == 0 {
			return nil
		}
		form = append(form, c.rule(n))
	}
	return form
}

// tidy keeps one of each form that is valid and works. If the usual one goes, the one before it is usual.
func tidy(forms [][]model.Rule, usual int, asker rules.Asker, works func([]model.Rule) bool) (kept [][]model.Rule, keptUsual int) {
	kept = [][]model.Rule{}
	for i, written := range forms {
		var form []model.Rule
		for _, rule := range written {
			if rule = forAsker(rule, asker); !slices.Contains(form, rule) {
				form = append(form, rule)
			}
		}
		isNew := !slices.ContainsFunc(kept, func(other []model.Rule) bool { return slices.Equal(form, other) })
		if len(form) > 0 && isNew && !slices.ContainsFunc(form, isInvalid) && works(form) {
			kept = append(kept, form)
		}
		if i == usual {
			keptUsual = max(0, len(kept)-1)
		}
	}
	return kept, keptUsual
}

func isInvalid(rule model.Rule) bool { return rules.Validate(rule) != nil }
