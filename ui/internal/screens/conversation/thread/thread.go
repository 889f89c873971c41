// Package thread keeps the pages of a conversation that the dashboard has read, and
// groups their items into rows. It does no I/O and draws nothing.
package thread

import (
	"slices"

	"github.com/agenttui/agenttui/model"
)

const (
	// budget is about how many bytes of pages a thread keeps. The rest can be read again.
	budget = 8 << 20
	// entryBytes is what an entry costs besides its text.
	entryBytes = 512
)

// Entry is an item, and how the person has folded it.
type Entry struct {
	model.Item
	// Open says that a call is unfolded, and RunOpen that the run of calls that it is in is.
	Open, RunOpen bool

	// startsRun keeps the entry out of the run before it, so that a new page does not fold what is in view.
	startsRun bool
}

func (e *Entry) bytes() int {
	size := entryBytes + len(e.Text)
	if e.Tool != nil {
		size += len(e.Tool.Input) + len(e.Tool.Output) + len(e.Tool.Patch)
	}
	return size
}

// page is where some of the entries came from.
type page struct {
	older, newer model.Cursor
	entries      []*Entry
}

func (p page) bytes() (size int) {
	for _, entry := range p.entries {
		size += entry.bytes()
	}
	return size
}

// Thread is consecutive pages of a conversation. The zero value has none.
type Thread struct {
	// More says that the conversation is known to go on after these pages.
	More bool
	// Unfolded is how new entries start.
	Unfolded bool

	pages []page
	byID  map[model.ItemID]*Entry
}

// Loaded reports whether the thread has a page, even an empty one.
func (t *Thread) Loaded() bool { return len(t.pages) > 0 }

// Older leads to the page before the first, and is empty at the conversation's start.
func (t *Thread) Older() model.Cursor {
	if !t.Loaded() {
		return ""
	}
	return t.pages[0].older
}

// Newer leads to the page after the last.
func (t *Thread) Newer() model.Cursor {
	if !t.Loaded() {
		return ""
	}
	return t.pages[len(t.pages)-1].newer
}

// Entries returns every entry, oldest first.
func (t *Thread) Entries() (entries []*Entry) {
	for _, p := range t.pages {
		entries = append(entries, p.entries...)
	}
	return entries
}

// Large reports whether the thread's memory is worth giving back at once.
func (t *Thread) Large() bool { return t.bytes() >= budget/8 }

func (t *Thread) bytes() (size int) {
	for _, p := range t.pages {
		size += p.bytes()
	}
	return size
}

// Replace makes a page the only one.
func (t *Thread) Replace(got model.Conversation) {
	t.byID, t.More = map[model.ItemID]*Entry{}, got.More
	t.pages = []page{t.take(got)}
}

// Prepend adds the page before the first.
func (t *Thread) Prepend(got model.Conversation) {
	if entries := t.pages[0].entries; len(entries) > 0 {
		entries[0].startsRun = true
	}
	got.Items = slices.Clone(got.Items)
	// The result of a call on this page may have come already, in place of a call that the thread did not have.
	for i, item := range got.Items {
		if known := t.byID[item.ID]; known != nil {
			if known.Tool != nil && known.Tool.Result != "" {
				got.Items[i] = known.Item
			}
			t.remove(known)
		}
	}
	if older := t.take(got); len(older.entries) > 0 {
		t.pages = slices.Insert(t.pages, 0, older)
	} else {
		t.pages[0].older = got.Older
	}
}

// Append adds the page after the last, and returns how many of its items are new.
// With apart, they join no run of calls that the thread has already.
func (t *Thread) Append(got model.Conversation, apart bool) int {
	newer := t.take(got)
	if t.More = got.More; len(newer.entries) == 0 {
		t.pages[len(t.pages)-1].newer = got.Newer
		return 0
	}
	newer.entries[0].startsRun = apart
	t.pages = append(t.pages, newer)
	return len(newer.entries)
}

// take returns the entries that a page adds, and updates those that the thread has.
func (t *Thread) take(got model.Conversation) page {
	taken := page{older: got.Older, newer: got.Newer}
	for _, item := range got.Items {
		if known := t.byID[item.ID]; known != nil {
			known.Item = item
			continue
		}
		entry := &Entry{Item: item, Open: t.Unfolded, RunOpen: t.Unfolded}
		if taken.entries = append(taken.entries, entry); item.ID != "" {
			t.byID[item.ID] = entry
		}
	}
	return taken
}

func (t *Thread) remove(entry *Entry) {
	delete(t.byID, entry.ID)
	for i := range t.pages {
		t.pages[i].entries = slices.DeleteFunc(t.pages[i].entries, func(e *Entry) bool { return e == entry })
	}
}

// Trim drops pages while the thread is over its budget, but none from the page of one entry to that
// of another. The furthest go first. An entry that is not the thread's stands for its last.
func (t *Thread) Trim(first, last *Entry) (dropped bool) {
	before, after := t.pageOf(first), len(t.pages)-1-t.pageOf(last)
	for size := t.bytes(); size > budget && before+after > 0; dropped = true {
		drop := 0
		if after > before {
			drop, after, t.More = len(t.pages)-1, after-1, true
		} else {
			before--
		}
		size -= t.pages[drop].bytes()
		for _, entry := range t.pages[drop].entries {
			delete(t.byID, entry.ID)
		}
		t.pages = slices.Delete(t.pages, drop, drop+1)
	}
	return dropped
}

func (t *Thread) pageOf(entry *Entry) int {
	if at := slices.IndexFunc(t.pages, func(p page) bool { return slices.Contains(p.entries, entry) }); at >= 0 {
		return at
	}
	return len(t.pages) - 1
}

// UnfoldAll unfolds or folds every entry, and those still to come.
func (t *Thread) UnfoldAll(open bool) {
	t.Unfolded = open
	for _, entry := range t.Entries() {
		entry.Open, entry.RunOpen = open, open
	}
}
