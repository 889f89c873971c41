package advice

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

// previewExamples is how many examples a preview has of the past.
const previewExamples = 8

// Change is the rules before and after an edit.
type Change struct {
	env           policy.Env
	before, after []model.Rule
	// added counts the new rules, which are the last of after.
	added int
}

// NewChange applies an edit to a copy of the present rules. Its error is a
// [model.ErrInvalid] or a [model.ErrNotFound], and names the cause.
func NewChange(present []model.Rule, env policy.Env, edit model.RuleChange) (Change, error) {
	c := Change{env: env, before: present, after: slices.Clone(present), added: len(edit.Add)}
	for _, prefix := range edit.Remove {
		id, err := findRule(present, prefix)
		if err != nil {
			return Change{}, err
		}
		c.after = slices.DeleteFunc(c.after, func(rule model.Rule) bool { return rule.ID() == id })
	}
	for _, rule := range edit.Add {
		if err := rules.Validate(rule); err != nil {
			return Change{}, err
		}
		c.after = append(c.after, rule)
	}
	return c, nil
}

func findRule(list []model.Rule, prefix model.RuleID) (found model.RuleID, err error) {
	for _, rule := range list {
		if id := rule.ID(); prefix != "" && id != found && strings.HasPrefix(string(id), string(prefix)) {
			if found != "" {
				return "", fmt.Errorf("several rules begin with %q: %w", prefix, model.ErrInvalid)
			}
			found = id
		}
	}
	if found == "" {
		return "", fmt.Errorf("rule %q: %w", prefix, model.ErrNotFound)
	}
	return found, nil
}

// Preview says what the change would do to the open requests, and would have done to the ended ones.
// All are judged as if they were made now, so that a rule for the next hour shows what it is about.
func (c Change) Preview(open, ended []Past, now time.Time) model.RulePreview {
	before, after := rules.NewSet(c.before, c.env), rules.NewSet(c.after, c.env)
	preview := model.RulePreview{Asked: len(ended), Notes: c.notes(now)}
	var waiting, past examples
	for _, request := range AsOf(open, now) {
		if after.Judge(request.Call, request.Asker).Action != model.RuleAsk {
			waiting.add(request.Summary, false)
		}
	}
	for _, request := range slices.Backward(AsOf(ended, now)) {
		action := after.Judge(request.Call, request.Asker).Action
		if action == model.RuleAsk || action == before.Judge(request.Call, request.Asker).Action {
			continue
		}
		against := request.Outcome.IsDecision() && (request.Outcome == model.Approved) != (action == model.RuleAllow)
		past.add(request.Summary, against)
		if preview.Past++; against {
			preview.Against++
		}
	}
	preview.Waiting, preview.Examples = waiting.first(len(open)), past.first(previewExamples)
	return preview
}

// notes returns the notes on the new rules. Of the others, only those that restrict can bear on them.
func (c Change) notes(now time.Time) []string {
	first := len(c.after) - c.added
	list := slices.DeleteFunc(slices.Clone(c.after[:first]), func(rule model.Rule) bool { return rule.Action == model.RuleAllow })
	all := rules.Notes(append(list, c.after[first:]...), c.env, now)
	var notes []string
	for i, note := range all[len(list):] {
		if note != "" && c.added > 1 {
			note = model.Line(c.after[first+i].Matches()) + ": " + note
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	return notes
}
