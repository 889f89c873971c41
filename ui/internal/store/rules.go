package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
)

const (
	// RulesRest is the least time between two readings of a machine's rules, since every hit changes them.
	RulesRest = time.Second
	// suggestionCount is how many suggestions each machine is asked for.
	suggestionCount = 10
	// recentHits is how many hits are kept for each rule.
	recentHits = 5
)

// MachineRules is what has been read of one machine's rules. Its times are by this machine's clock.
type MachineRules struct {
	model.RuleList
	Machine     string
	Suggestions []model.RuleSuggestion
	// Read says that the list has come, and Err why the latest reading failed.
	Read bool
	Err  error
	// Suggesting says that suggestions are on their way, and SuggestErr why they did not come.
	Suggesting bool
	SuggestErr error
}

// rulesLoad is the readings of a machine's rules over one connection.
type rulesLoad struct {
	MachineRules
	// asked is how the rules stood when the list was last asked for. It is nil if that is due anyway.
	asked     *model.RuleSummary
	reading   bool
	restUntil time.Time
	// suggested says that the suggestions were asked for with the present rules in force.
	suggested bool
	// hits has each rule's newest records, newest first. It is nil until they are asked for.
	hits map[model.RuleID][]model.Record
}

// Rules is the rules of every machine. It reads their lists only while a screen asks.
type Rules struct {
	store   *Store
	version int
}

// Version changes whenever a list or its suggestions do.
func (r *Rules) Version() int { return r.version }

// All returns what is known of each machine's rules.
func (r *Rules) All() []MachineRules {
	all := make([]MachineRules, len(r.store.links))
	for i, link := range r.store.links {
		if link.rules != nil {
			all[i] = link.rules.MachineRules
		}
		all[i].Machine = link.Name
	}
	return all
}

// AllowedToday counts the requests that rules have allowed today, on every machine.
func (r *Rules) AllowedToday() (total int) {
	for _, link := range r.store.links {
		total += link.ruleSummary.AllowedToday
	}
	return total
}

// Hits returns the newest records that a rule decided, newest first.
func (r *Rules) Hits(machine string, id model.RuleID) []model.Record {
	if load := r.store.link(machine).rules; load != nil {
		return load.hits[id]
	}
	return nil
}

// WhyUnknown says why a machine cannot be asked about rules now, if it cannot.
func (r *Rules) WhyUnknown(machine string) string {
	link, bridge := r.store.link(machine), "The bridge"+page.On(machine)
	switch {
	case !link.live:
		return bridge + " is not connected, so its rules are out of reach"
	case link.lacks(bridgeclient.FeatureRules):
		return bridge + " is too old for rules; upgrade agenttui there and restart it"
	default:
		return ""
	}
}

// WhyFixed says why a machine's rules cannot be changed from here now, if they cannot.
func (r *Rules) WhyFixed(machine string) string {
	return cmp.Or(r.WhyUnknown(machine), r.store.WhyReadOnly(machine))
}

// Load asks each machine for what is missing or out of date.
func (r *Rules) Load() tea.Cmd {
	var calls []tea.Cmd
	for _, link := range r.store.links {
		if link.live && link.rules != nil && !link.lacks(bridgeclient.FeatureRules) {
			calls = append(calls, r.readList(link), r.readSuggestions(link), r.readHits(link))
		}
	}
	return tea.Batch(calls...)
}

// Expire lets the next [Rules.Load] try again what failed, and ask for suggestions from the journal as it is then.
func (r *Rules) Expire() {
	for _, link := range r.store.links {
		if load := link.rules; load != nil {
			if load.suggested = false; load.Err != nil {
				load.asked = nil
			}
		}
	}
}

func (r *Rules) readList(l *link) tea.Cmd {
	load, summary := l.rules, l.ruleSummary
	if load.reading || load.asked != nil && *load.asked == summary {
		return nil
	}
	if load.asked != nil && load.asked.Count == summary.Count && r.store.loop.Now().Before(load.restUntil) {
		r.store.loop.WakeAt(load.restUntil)
		return nil
	}
	load.asked, load.reading = &summary, true
	return loop.Call(r.store.loop, l.Client.Rules, func(list model.RuleList, err error) tea.Cmd {
		r.version++
		load.reading, load.restUntil = false, r.store.loop.Now().Add(RulesRest)
		if load.Err = err; err != nil {
			return nil
		}
		for i, rule := range list.Rules {
			if !rule.LastUsed.IsZero() {
				list.Rules[i].LastUsed = rule.LastUsed.Add(l.skew)
			}
		}
		same := slices.EqualFunc(load.Rules, list.Rules, func(a, b model.ListedRule) bool { return a.ID == b.ID })
		load.RuleList, load.Read, load.suggested = list, true, load.suggested && same
		return nil
	})
}

// readSuggestions makes the bridge go through its journal, so a mere hit never leads to it.
func (r *Rules) readSuggestions(l *link) tea.Cmd {
	load, client := l.rules, l.Client
	if !load.Read || load.Mistake != "" || load.suggested || load.Suggesting {
		return nil
	}
	load.suggested, load.Suggesting = true, true
	return loop.Call(r.store.loop, func(ctx context.Context) ([]model.RuleSuggestion, error) {
		return client.SuggestRules(ctx, suggestionCount)
	}, func(suggestions []model.RuleSuggestion, err error) tea.Cmd {
		r.version++
		load.Suggestions, load.SuggestErr, load.Suggesting = suggestions, err, false
		return nil
	})
}

// readHits reads the newest records once. The watch brings those that follow.
func (r *Rules) readHits(l *link) tea.Cmd {
	load, client := l.rules, l.Client
	if load.hits != nil || len(load.Rules) == 0 {
		return nil
	}
	load.hits = map[model.RuleID][]model.Record{}
	return loop.Call(r.store.loop, func(ctx context.Context) ([]model.Record, error) {
		return client.History(ctx, model.HistoryFilter{Last: historyLength})
	}, func(records []model.Record, _ error) tea.Cmd { // without them, a rule still shows its count and its last use
		for _, record := range records {
			load.addHit(record, l.skew)
		}
		return nil
	})
}

func (load *rulesLoad) addHit(record model.Record, skew time.Duration) {
	if load == nil || load.hits == nil {
		return
	}
	record.Time = record.Time.Add(skew)
	for _, id := range record.RuleIDs {
		hits := slices.DeleteFunc(load.hits[id], func(hit model.Record) bool { return hit.Request == record.Request })
		hits = slices.Insert(hits, 0, record)
		slices.SortStableFunc(hits, func(a, b model.Record) int { return b.Time.Compare(a.Time) })
		load.hits[id] = hits[:min(len(hits), recentHits)]
	}
}
