package rules

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// entry is a rule or a suggestion.
type entry struct {
	model.ListedRule
	machine, file string

	suggested bool
	saves     int
	// with is what the later suggestions match, without which this one saves next to nothing.
	with     []string
	examples []model.Example
}

func (e *entry) is(other *entry) bool { return e.ID == other.ID && e.machine == other.machine }

// partners names safely the suggestions that this one needs.
func (e *entry) partners() string { return paint.Line(strings.Join(e.with, " and ")) }

// entries is the rules that pass the filter and then the suggestions that do, and a cursor among them.
type entries struct {
	all []entry
	// rules counts those of all that are rules, and filteredOut the rules that are not there.
	rules, filteredOut int
	at                 int
	// moved says that the person has moved the cursor.
	moved bool

	// version and query are what all was made from.
	version int
	query   string
}

func (e *entries) selected() (entry, bool) {
	if e.at >= len(e.all) {
		return entry{}, false
	}
	return e.all[e.at], true
}

func (e *entries) move(by int) { e.at, e.moved = max(min(e.at+by, len(e.all)-1), 0), true }

// follow makes the entries anew if the store has changed. The cursor stays on its entry, or else in its place.
// It does not stay on a suggestion that it was on only for lack of rules.
func (e *entries) follow(s *store.Store) {
	if e.version == s.Rules.Version() && e.query == s.Rows.Query() {
		return
	}
	before, _ := e.selected()
	e.version, e.query = s.Rules.Version(), s.Rows.Query()
	var rules, suggestions []entry
	for _, machine := range s.Rules.All() {
		for _, rule := range machine.Rules {
			rules = append(rules, entry{ListedRule: rule, machine: machine.Machine, file: machine.File})
		}
		suggestions = append(suggestions, suggestionsOf(machine)...)
	}
	total := len(rules)
	rules = filtered(rules, e.query)
	e.all, e.rules, e.filteredOut = slices.Concat(rules, filtered(suggestions, e.query)), len(rules), total-len(rules)

	// A file can have one rule twice, so the cursor's own place is tried first.
	if now, _ := e.selected(); !now.is(&before) && (e.moved || !before.suggested) {
		if at := slices.IndexFunc(e.all, func(other entry) bool { return other.is(&before) }); at >= 0 {
			e.at = at
		}
	}
	e.at = max(min(e.at, len(e.all)-1), 0)
}

// suggestionsOf returns the journal's suggestions that are not yet rules, after the preset if no rule has that.
func suggestionsOf(machine store.MachineRules) (entries []entry) {
	if !machine.Read || machine.Mistake != "" {
		return nil
	}
	suggestions := machine.Suggestions
	if !slices.ContainsFunc(machine.Rules, func(rule model.ListedRule) bool { return rule.Preset != "" }) &&
		!slices.ContainsFunc(suggestions, func(s model.RuleSuggestion) bool { return s.Preset != "" }) {
		preset := model.RuleSuggestion{Rule: model.Rule{Action: model.RuleAllow, Preset: model.PresetReadOnly}}
		suggestions = append([]model.RuleSuggestion{preset}, suggestions...)
	}
	for _, s := range suggestions {
		if id := s.ID(); !slices.ContainsFunc(machine.Rules, func(rule model.ListedRule) bool { return rule.ID == id }) {
			entries = append(entries, entry{
				ListedRule: model.ListedRule{ID: id, Rule: s.Rule}, machine: machine.Machine, suggested: true,
				saves: s.Saves, with: s.With, examples: s.Examples,
			})
		}
	}
	return entries
}

// filtered keeps the entries that contain every word of query.
func filtered(entries []entry, query string) []entry {
	terms := strings.Fields(strings.ToLower(query))
	if len(terms) == 0 {
		return entries
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		text := strings.ToLower(strings.Join([]string{e.machine, e.String(), e.Reason, e.Note}, "\n"))
		return slices.ContainsFunc(terms, func(term string) bool {
			return !strings.Contains(text, term) && !strings.HasPrefix(string(e.ID), term)
		})
	})
}
