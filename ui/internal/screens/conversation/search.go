package conversation

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/items"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/thread"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// searchBox is the line in the footer where a search is typed. Matches in view are marked meanwhile.
type searchBox struct {
	over  *reader
	words *editor.Editor
}

func (r *reader) openSearch() {
	r.loader.stop()
	r.list.search(nil)
	r.env.Stack.Open(&searchBox{over: r, words: editor.NewLine("")})
}

func (*searchBox) Modal() {}

func (b *searchBox) Sync(bool) tea.Cmd { return b.over.Sync(true) }

func (b *searchBox) View(f *screen.Frame, room screen.Area) []string { return b.over.View(f, room) }

func (b *searchBox) Actions() []screen.Action {
	return []screen.Action{
		{Binding: screen.Fixed("find", "enter"), Run: screen.Do(func() {
			if b.over.env.Stack.Close(b); b.over.list.query != nil {
				b.over.findFirst()
			}
		})},
		{Binding: screen.Fixed("cancel", "esc"), Run: screen.Do(func() {
			b.over.env.Stack.Close(b)
			b.over.list.search(nil)
		})},
	}
}

func (b *searchBox) Type(key tea.KeyMsg, _ bool) bool {
	b.words.Edit(key)
	b.over.list.search(items.NewQuery(b.words.Text()))
	return true
}

func (b *searchBox) FooterText(width int) string {
	mark := " " + b.over.env.Theme.Key.Paint("Search") + " "
	lines, cursorLine := b.words.Lines(b.over.env.Theme, max(width-paint.Width(mark), 1))
	return mark + lines[cursorLine]
}

// findFirst starts from the bottom of the view, so that no match in view is passed over.
func (r *reader) findFirst() { r.seekMatch(r.list.feed.Bottom(), older, true) }

// findNext goes on to the next match in a direction.
func (r *reader) findNext(direction int) {
	list := r.list
	if list.Len() == 0 {
		return
	}
	if list.found.entry != list.selected().Entry || list.selected().Run != nil {
		r.seekMatch(list.feed.At, direction, false)
		return
	}
	lines := list.row(list.feed.At).matches
	at, _ := slices.BinarySearch(lines, list.found.line)
	if at += direction; at >= 0 && at < len(lines) {
		list.showMatch(list.feed.At, lines[at])
	} else {
		r.seekMatch(list.feed.At+direction, direction, false)
	}
}

// seekMatch looks for a match from a row on. With orBack, it looks the other way if there is none.
func (r *reader) seekMatch(from, direction int, orBack bool) {
	query := r.list.query
	r.loader.start(&seek{
		doing: "Searching", direction: direction, from: from, wanted: query.In,
		arrive: func(entry *thread.Entry) { r.list.arriveAtMatch(entry, query, direction) },
		miss: func() {
			switch {
			case orBack:
				r.seekMatch(r.list.feed.At, -direction, false)
			case r.list.found.entry == nil:
				r.env.Notice.Warn("Not found: " + query.Words)
			case direction == older:
				r.env.Notice.Warn("No older match")
			default:
				r.env.Notice.Warn("No newer match")
			}
		},
	})
}

// arriveAtMatch unfolds what it must of an entry, and goes to the first of its matches in a direction.
func (l *listing) arriveAtMatch(entry *thread.Entry, query *items.Query, direction int) {
	entry.Open = entry.Open || query.Folded(entry.Item)
	index := l.expose(entry)
	if len(l.row(index).matches) == 0 && entry.Tool != nil {
		entry.Open = true // the words are in the part of its line that was cut
		l.forgetLines()
	}
	switch lines := l.row(index).matches; {
	case len(lines) == 0:
		l.showMatch(index, 0)
	case direction == older:
		l.showMatch(index, lines[len(lines)-1])
	default:
		l.showMatch(index, lines[0])
	}
}

func (l *listing) showMatch(index, line int) {
	l.found = match{l.rows[index].Entry, line}
	l.feed.Reveal(scroll.Place{Item: index, Line: line}, l.feed.Height()/2)
}

// search marks a query's matches, or with nil none.
func (l *listing) search(query *items.Query) {
	l.query, l.found = query, match{}
	l.forgetLines()
}
