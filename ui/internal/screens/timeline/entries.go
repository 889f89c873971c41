package timeline

import (
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// entry is an entry of one machine. Its Time is by our clock, and those of its calls need skew added.
type entry struct {
	model.TimelineEntry
	skew time.Duration
	// row stands for its session once that has gone.
	row *rowset.Row
}

// ref identifies an entry. Machines may use the same ids as each other.
type ref struct{ machine, id string }

func (e *entry) ref() ref { return ref{e.row.Machine, e.ID} }

func newEntry(from *source, listed model.TimelineEntry) *entry {
	listed.Time = listed.Time.Add(from.skew)
	return &entry{TimelineEntry: listed, skew: from.skew, row: rowset.FromSession(from.Name, model.Session{
		ID: listed.Session, Agent: listed.Agent, Section: model.SectionIdle, State: model.StateIdle,
		Title: listed.Title, Project: listed.Project, Cwd: listed.Cwd, Branch: listed.Branch, Topic: listed.Task, Message: listed.Message,
		Changes: listed.Changes, Usage: listed.Usage, Since: listed.Time, Heard: listed.Time,
	})}
}

// matches reports whether an entry has every one of some words, which are in lower case.
func (e *entry) matches(terms []string) bool {
	if len(terms) == 0 {
		return true
	}
	words := []string{e.row.Machine, e.Title, e.Project, e.Branch, string(e.Agent), e.Task, e.Message, what(e.Kind, e.Count)}
	for _, call := range e.Calls {
		words = append(words, call.Summary, call.Rule)
	}
	text := strings.ToLower(strings.Join(words, "\n"))
	return !slices.ContainsFunc(terms, func(term string) bool {
		return !strings.Contains(text, term) && !strings.HasPrefix(string(e.Session), term)
	})
}

// criteria are all that the list depends on.
type criteria struct {
	version   int
	query     string
	withMuted bool
}

// entries are those of every machine, merged and filtered, and a cursor among them.
type entries struct {
	// shown has the new ones first, and fresh is how many those are.
	shown []*entry
	fresh int
	// news counts by kind what is new, filtered out or not. Muted entries are counted apart.
	news            map[model.TimelineKind]int
	muted, newMuted int
	// qualifiers has what tells a session from others with its title.
	qualifiers map[rowset.ID]string

	at int
	// chosen says that the person put the cursor where it is. Until then it stays on the newest.
	chosen  bool
	madeFor criteria
}

func (e *entries) selected() *entry {
	if e.at < len(e.shown) {
		return e.shown[e.at]
	}
	return nil
}

func (e *entries) move(by int) { e.at, e.chosen = max(min(e.at+by, len(e.shown)-1), 0), true }

// follow makes the list afresh if need be, and keeps the cursor on its entry.
func (e *entries) follow(sources []*source, wanted criteria) {
	if wanted == e.madeFor {
		return
	}
	before, terms := e.selected(), strings.Fields(strings.ToLower(wanted.query))
	*e = entries{news: map[model.TimelineKind]int{}, at: e.at, chosen: e.chosen, madeFor: wanted}
	var fresh, earlier []*entry
	for _, from := range sources {
		for _, listed := range from.timeline.Entries {
			e.count(listed)
			switch next := newEntry(from, listed); {
			case listed.Muted && !wanted.withMuted, !next.matches(terms):
			case listed.New:
				fresh = append(fresh, next)
			default:
				earlier = append(earlier, next)
			}
		}
	}
	e.shown, e.fresh = slices.Concat(newestFirst(fresh), newestFirst(earlier)), len(fresh)
	e.qualifiers = qualifiersOf(e.shown)
	if before == nil || !e.chosen {
		e.at = 0
	} else if at := slices.IndexFunc(e.shown, func(other *entry) bool { return other.ref() == before.ref() }); at >= 0 {
		e.at = at
	}
	e.at = max(min(e.at, len(e.shown)-1), 0)
}

func (e *entries) count(listed model.TimelineEntry) {
	switch {
	case listed.Muted:
		if e.muted++; listed.New {
			e.newMuted++
		}
	case listed.New:
		e.news[listed.Kind] += max(listed.Count, 1)
	}
}

func newestFirst(list []*entry) []*entry {
	slices.SortStableFunc(list, func(a, b *entry) int { return b.Time.Compare(a.Time) })
	return list
}

// qualifiersOf tells sessions apart as the lists of live ones do.
func qualifiersOf(shown []*entry) map[rowset.ID]string {
	sessions, qualifiers := rowset.New(), map[rowset.ID]string{}
	for _, e := range shown {
		if sessions.Find(e.row.Ref()) == nil {
			sessions.Put(e.row)
		}
	}
	for _, row := range sessions.Shown(model.SectionIdle) {
		qualifiers[row.Ref()] = sessions.Qualifier(row)
	}
	return qualifiers
}
