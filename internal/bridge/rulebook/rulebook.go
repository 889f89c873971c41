// Package rulebook keeps the rules that are in force in a bridge, and how often each has decided.
package rulebook

import (
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

// Book is the rules of one file. It is safe for concurrent use. Reload and List
// read the disk. The other methods never wait, and may be called under a lock.
type Book struct {
	path string
	env  policy.Env
	now  func() time.Time
	// reading keeps an older reading of the file from replacing a newer one.
	reading sync.Mutex

	mu       sync.Mutex
	current  version
	hits     hits
	revision int
}

// version is one reading of the file. It never changes, and has no rules if it has a mistake.
type version struct {
	entries []rulefile.Entry
	rules   []model.Rule
	set     *rules.Set
	mistake string
	read    time.Time
}

// Open reads the file. One with a mistake gives a book with no rules and a [Book.Problem].
func Open(path string, env policy.Env, now func() time.Time) *Book {
	b := &Book{path: path, env: env, now: now}
	b.Reload()
	return b
}

// Reload reads the file again, and reports whether it has changed.
func (b *Book) Reload() (changed bool) {
	b.reading.Lock()
	defer b.reading.Unlock()
	next := version{read: b.now()}
	if entries, err := rulefile.Load(b.path); err != nil {
		next.mistake = err.Error()
	} else {
		next.entries = entries
	}
	if last := b.version(); last.mistake == next.mistake && slices.EqualFunc(last.entries, next.entries, sameEntry) {
		return false
	}
	if next.rules = rulefile.Rules(next.entries); len(next.rules) > 0 {
		next.set = rules.NewSet(next.rules, b.env)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.current = next
	b.reviseLocked()
	return true
}

func sameEntry(x, y rulefile.Entry) bool {
	x.Until, y.Until = x.Until.UTC(), y.Until.UTC() // each reading makes a zone of its own
	return x == y
}

func (b *Book) version() version {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.current
}

// reviseLocked goes by the clock, so that a new bridge repeats no revision that a client has just seen.
// It stays within what the int of a 32-bit client holds.
func (b *Book) reviseLocked() { b.revision = max(b.revision+1, int(b.now().UnixMilli()%(1<<30))) }

// InForce returns the rules, which the caller must not change.
func (b *Book) InForce() ([]model.Rule, *rules.Set) {
	current := b.version()
	return current.rules, current.set
}

// IsEmpty reports whether there are no rules.
func (b *Book) IsEmpty() bool { return len(b.version().rules) == 0 }

// Path is the file that the rules are read from.
func (b *Book) Path() string { return b.path }

// Problem is nil unless the file has a mistake.
func (b *Book) Problem() *model.Problem {
	current := b.version()
	if current.mistake == "" {
		return nil
	}
	return &model.Problem{Kind: model.ProblemRules, Text: "No rule decides anything: " + current.mistake, Since: current.read}
}

// Summary returns what snapshots and updates say of the rules.
func (b *Book) Summary(now time.Time) model.RuleSummary {
	b.mu.Lock()
	defer b.mu.Unlock()
	return model.RuleSummary{Count: len(b.current.rules), AllowedToday: b.hits.allowedOn(now), Revision: b.revision}
}

// List returns each rule with its line, its hits and its note.
func (b *Book) List() model.RuleList {
	current := b.version()
	list := model.RuleList{File: b.path, Mistake: current.mistake, Rules: rulefile.Listed(current.entries, b.env, b.now())}
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, rule := range list.Rules {
		used := b.hits.byRule[rule.ID]
		list.Rules[i].Hits, list.Rules[i].LastUsed = used.count, used.last
	}
	return list
}

// Count notes that these rules decided a request. Decisions may be counted in any order.
func (b *Book) Count(ids []model.RuleID, outcome model.Outcome, at time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hits.add(ids, outcome, at, b.now())
	b.reviseLocked()
}
