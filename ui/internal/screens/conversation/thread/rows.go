package thread

import (
	"slices"

	"github.com/agenttui/agenttui/model"
)

const (
	// latestCalls of a run always show, and leastFolded is the fewest before them that are worth a fold.
	latestCalls, leastFolded = 3, 3
)

// Row is what the cursor can be on: an entry, or the line that stands for a run of calls.
type Row struct {
	// Entry is the first of the run, if Run is set.
	*Entry
	Run []*Entry
	// InRun marks a call of a run that is unfolded.
	InRun bool
}

// Unfolded reports whether the row shows all that it can.
func (r Row) Unfolded() bool {
	if r.Run != nil {
		return r.RunOpen
	}
	return r.Open
}

// Unfold opens or closes the row.
func (r Row) Unfold(open bool) {
	if r.Run == nil {
		r.Open = open
	}
	for _, entry := range r.Run {
		entry.RunOpen = open
	}
}

// Last returns the row's entry, or the last of its run.
func (r Row) Last() *Entry {
	if r.Run != nil {
		return r.Run[len(r.Run)-1]
	}
	return r.Entry
}

// Entries returns those that only this row stands for.
func (r Row) Entries() []*Entry {
	switch {
	case r.Run == nil:
		return []*Entry{r.Entry}
	case r.RunOpen:
		return nil
	default:
		return r.Run
	}
}

// Rows is a conversation as it is listed.
type Rows []Row

// Group folds the long runs of calls among some entries.
func Group(entries []*Entry) Rows {
	rows := make(Rows, 0, len(entries))
	for len(entries) > 0 {
		length := runLength(entries)
		folded := 0
		if length >= leastFolded+latestCalls {
			folded = length - latestCalls
			rows = append(rows, Row{Entry: entries[0], Run: entries[:folded]})
		}
		for i, entry := range entries[:length] {
			if i >= folded || entries[0].RunOpen {
				rows = append(rows, Row{Entry: entry, InRun: i < folded})
			}
		}
		entries = entries[length:]
	}
	return rows
}

// runLength counts the calls that the entries start with, and is at least one.
// A call that started a subagent is in no run, since it leads somewhere.
func runLength(entries []*Entry) int {
	joins := func(e *Entry) bool { return e.Kind == model.ItemTool && e.Tool != nil && e.Tool.Subagent == "" }
	length := 1
	for joins(entries[0]) && length < len(entries) && joins(entries[length]) && !entries[length].startsRun {
		length++
	}
	return length
}

// Find returns the index of an entry's own row, or else of the folded run that hides it, or -1.
func (rows Rows) Find(entry *Entry) int {
	return slices.IndexFunc(rows, func(r Row) bool { return slices.Contains(r.Entries(), entry) })
}

// Again returns where a row of an earlier grouping is now, or -1.
func (rows Rows) Again(row Row) int {
	if row.Run != nil {
		if at := slices.IndexFunc(rows, func(r Row) bool { return slices.Contains(r.Run, row.Entry) }); at >= 0 {
			return at
		}
	}
	return rows.Find(row.Entry)
}
