package conversation

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/thread"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// The directions.
const older, newer = -1, 1

// seek is a look for the nearest item of some sort, which may be many pages away.
// It keeps none of the pages on its way, and leaves the view alone until it has found the item.
type seek struct {
	// doing says what is happening, as "Searching" does.
	doing     string
	direction int
	// wanted is nil to go to the conversation's start.
	wanted func(model.Item) bool
	// hopeless, if set, says that the item cannot lie beyond this one.
	hopeless func(model.Item) bool
	arrive   func(*thread.Entry)
	miss     func()

	// from is the row to start at. Beyond the rows, cursor leads to the next page, and pages counts those read.
	from   int
	cursor model.Cursor
	pages  int
}

// start begins a seek among the rows. If there are none yet, it begins at the end of the first page.
func (l *loader) start(s *seek) {
	l.stop()
	l.seek, l.retryAt = s, l.env.Loop.Now()
	if l.list.thread.Loaded() {
		l.seekInRows(s.from)
	}
}

func (l *loader) seekInRows(from int) {
	s, thread := l.seek, &l.list.thread
	if s.direction == older {
		s.cursor = thread.Older()
	} else if thread.More {
		s.cursor = thread.Newer()
	}
	if s.wanted != nil {
		if entry := l.list.next(from, s.direction, s.wanted); entry != nil {
			l.seek = nil
			s.arrive(entry)
			return
		}
	}
	if s.cursor == "" {
		l.seek = nil
		s.miss()
	}
}

// seekOn reads the next page on a seek's way.
func (l *loader) seekOn() tea.Cmd {
	s := l.seek
	if s.cursor == "" {
		l.seekInRows(l.list.Len() - 1)
		return l.next()
	}
	query := model.ConversationQuery{Before: s.cursor}
	if s.direction == newer {
		query = model.ConversationQuery{After: s.cursor}
	}
	return l.read(query, l.seekInPage)
}

func (l *loader) seekInPage(got model.Conversation) {
	s := l.seek
	if s.pages, s.cursor = s.pages+1, got.Older; s.direction == newer {
		if s.cursor = ""; got.More {
			s.cursor = got.Newer
		}
	}
	switch {
	case s.wanted == nil && s.cursor == "", s.wanted != nil && slices.ContainsFunc(got.Items, s.wanted):
		l.land(s, got)
	case s.cursor == "", s.hopeless != nil && slices.ContainsFunc(got.Items, s.hopeless):
		l.seek = nil
		s.miss()
	}
}

// land shows the page that a seek was after, beside the others if it is next to them and else in their place.
func (l *loader) land(s *seek, got model.Conversation) {
	list := l.list
	from := list.Len()
	switch list.feed.Stay(); {
	case s.pages > 1:
		got.More = got.More || s.direction == older
		if list.replace(got); s.direction == older {
			from = list.Len() - 1
		} else {
			from = 0
		}
	case s.direction == older:
		list.prepend(got)
		from = list.Len() - from - 1
	default:
		list.append(got, false)
	}
	s.pages, s.cursor = 0, ""
	l.seekInRows(from)
}

func (r *reader) goToStart() {
	r.loader.start(&seek{doing: "Going to the start", direction: older, miss: func() { r.list.feed.Jump(0) }})
}

// goToPrompt puts the next prompt in a direction at the top of the view.
func (r *reader) goToPrompt(direction int) {
	r.loader.start(&seek{
		doing: "Looking for a prompt", direction: direction, from: r.list.feed.At + direction,
		wanted: func(item model.Item) bool { return item.Kind == model.ItemPrompt },
		arrive: func(entry *thread.Entry) { r.list.feed.Jump(r.list.rows.Find(entry)) },
		miss: func() {
			if direction == newer {
				r.loader.goToEnd()
			} else {
				r.env.Notice.Warn("There is no earlier prompt")
			}
		},
	})
}

// seekRecord looks for the call that an ended request was about. Without the
// agent's id for it, that is the last one that reads the same and was made in time.
func (r *reader) seekRecord(record model.Record) *seek {
	// slack allows for the error in another machine's skew. A transcript may also be written just after a rule has decided.
	const slack = 2 * time.Second
	ended := record.Time.Add(slack - r.env.Store.Skew(r.row.Machine))
	return &seek{
		doing: "Looking for the call", direction: older,
		wanted: func(item model.Item) bool {
			if item.Tool != nil && item.Tool.ID != "" && record.ToolUseID != "" {
				return item.Tool.ID == record.ToolUseID
			}
			return record.Subagent == "" && reads(item, record.Summary) && !item.At.After(ended)
		},
		hopeless: func(item model.Item) bool { return !item.At.IsZero() && ended.Sub(item.At) > 24*time.Hour },
		arrive: func(entry *thread.Entry) {
			entry.Open = true
			r.list.feed.Reveal(scroll.Place{Item: r.list.expose(entry)}, r.list.feed.Height()/2)
			r.list.feed.Uncover()
		},
		miss: func() {
			if record.Subagent != "" {
				r.env.Notice.Warn("That call was made in subagent " + record.Subagent)
			} else {
				r.env.Notice.Warn("That call is not in the conversation")
			}
		},
	}
}
