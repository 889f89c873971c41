package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// Past one of these limits, the oldest of its sort gives way.
const (
	maxTurns = 500
	// maxMutedTurns keeps a flood of muted sessions from pushing out the others.
	maxMutedTurns   = 100
	maxMessageBytes = 4 << 20 // of all the turns together
	maxNotableCalls = 500
	maxAllowedCalls = 5000
	// maxListedCalls is how many calls one entry names.
	maxListedCalls = 20
)

// item is the end of one turn, or of one call. It is replaced and never changed, so it can be read with no lock.
// A turn's JSON is a stored format: add fields freely, and rename none.
type item struct {
	model.TimelineEntry
	// Cursor is when the bridge learned of it, which can be after it happened.
	Cursor     model.TimelineCursor `json:"cursor"`
	Entrypoint string               `json:"entrypoint,omitempty"`
	Transcript string               `json:"transcript,omitempty"`
}

// wasAskedFor reports whether an operator did it, so that it is no news.
func (it *item) wasAskedFor() bool {
	return it.Kind == model.TimelineInterrupted || it.Kind == model.TimelineEnded
}

func byTime(a, b *item) int   { return cmp.Or(a.Time.Compare(b.Time), byCursor(a, b)) }
func byCursor(a, b *item) int { return cmp.Compare(a.Cursor, b.Cursor) }

// entries are all the items. Each list is oldest first.
type entries struct {
	// notable are the calls that were blocked, expired or denied, and the records of steering. allowed are the routine calls.
	turns, notable, allowed []*item
}

func (e *entries) lists() [3]*[]*item { return [...]*[]*item{&e.turns, &e.notable, &e.allowed} }

func inserted(list []*item, it *item) []*item {
	at, _ := slices.BinarySearchFunc(list, it, byTime)
	return slices.Insert(list, at, it)
}

// putTurn adds a turn, or replaces the one with its id.
func (e *entries) putTurn(turn *item) {
	e.turns = inserted(slices.DeleteFunc(e.turns, func(it *item) bool { return it.ID == turn.ID }), turn)
	var kept, muted, size int
	for i, it := range slices.Backward(e.turns) {
		if it.Muted {
			if muted++; muted > maxMutedTurns {
				e.turns[i] = nil
				continue
			}
		}
		if kept, size = kept+1, size+len(it.Message); kept > maxTurns || size > maxMessageBytes {
			e.turns[i] = nil
		}
	}
	e.turns = slices.DeleteFunc(e.turns, func(it *item) bool { return it == nil })
}

func (e *entries) addCall(call *item) {
	list, limit := &e.notable, maxNotableCalls
	if call.Kind == model.TimelineAllowed {
		list, limit = &e.allowed, maxAllowedCalls
	}
	*list = inserted(*list, call)
	*list = (*list)[max(len(*list)-limit, 0):]
}

// lastTurn returns a session's latest turn, or nil.
func (e *entries) lastTurn(key model.SessionKey) (last *item) {
	for _, it := range e.turns {
		if it.Key() == key && (last == nil || it.Cursor > last.Cursor) {
			last = it
		}
	}
	return last
}

// dropUpTo drops all that is no later than a time, and returns the time of the oldest that is left.
func (e *entries) dropUpTo(limit time.Time) (oldest time.Time, dropped bool) {
	for _, list := range e.lists() {
		old := 0
		for old < len(*list) && !(*list)[old].Time.After(limit) {
			old++
		}
		*list, dropped = slices.Delete(*list, 0, old), dropped || old > 0
		if len(*list) > 0 && (oldest.IsZero() || (*list)[0].Time.Before(oldest)) {
			oldest = (*list)[0].Time
		}
	}
	return oldest, dropped
}

// countAfter counts the entries after a cursor that are worth a person's attention.
func (e *entries) countAfter(seen model.TimelineCursor) int {
	unseen := slices.DeleteFunc(slices.Concat(e.turns, e.notable), func(it *item) bool { return it.Muted || it.wasAskedFor() || it.Cursor <= seen })
	return len(fold(unseen, seen))
}

// fold returns the entries for some items, newest first. A session's calls of one kind make one
// entry until its turn ends, and never one of both new and earlier calls. It reorders the items.
func fold(items []*item, since model.TimelineCursor) []model.TimelineEntry {
	type sort struct {
		kind         model.TimelineKind
		isNew, muted bool
	}
	folded := []model.TimelineEntry{}
	growing := map[model.SessionKey]map[sort]int{}
	slices.SortFunc(items, byCursor)
	for _, it := range slices.Backward(items) {
		entry, key := it.TimelineEntry, it.Key()
		entry.New, entry.Calls = it.Cursor > since, slices.Clip(entry.Calls)
		of := sort{entry.Kind, entry.New, entry.Muted}
		switch at, found := growing[key][of]; {
		case entry.Count == 0, it.wasAskedFor():
			delete(growing, key)
		case entry.Kind == model.TimelineUndelivered: // each has a text of its own to read
		case found:
			// The oldest call gives the id, which so stays the same as more are added.
			into := &folded[at]
			if into.ID, into.Count = entry.ID, into.Count+1; len(into.Calls) < maxListedCalls {
				into.Calls = append(into.Calls, entry.Calls...)
			}
			continue
		case growing[key] == nil:
			growing[key] = map[sort]int{of: len(folded)}
		default:
			growing[key][of] = len(folded)
		}
		folded = append(folded, entry)
	}
	slices.SortStableFunc(folded, func(a, b model.TimelineEntry) int { return b.Time.Compare(a.Time) })
	return folded
}
