package conversation

import (
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const retryInterval = 2 * time.Second

// loader reads the pages that a listing needs, one at a time.
type loader struct {
	env *screen.Env
	source
	list *listing
	// seek is set while pages are read to find something.
	seek *seek
	// note is what the bridge said is missing from the latest page.
	note string

	// seen is the session's row as it last was. A new revision makes a new row, and so does a new connection.
	seen *rowset.Row
	// stale says that the conversation may have grown, and toEnd that the newest page is wanted in place of all others.
	stale, toEnd bool
	// call counts the calls, so that the reply to one that was given up can be told. busy says that the latest is under way.
	call int
	busy bool
	// err stops all reading until retryAt, or if that is zero until the row or the connection changes.
	err     error
	retryAt time.Time
}

func (l *loader) sync(row *rowset.Row) tea.Cmd {
	live := l.env.Store.Live(l.row.Machine)
	if row != l.seen || !live {
		l.seen, l.stale = row, true
		l.retryAt = l.env.Loop.Now()
	}
	if l.err != nil && (l.retryAt.IsZero() || l.env.Loop.Now().Before(l.retryAt)) {
		l.env.Loop.WakeAt(l.retryAt)
		return nil
	}
	if l.busy || !live {
		return nil
	}
	return l.next()
}

// next starts the call that is needed most, if any is.
func (l *loader) next() tea.Cmd {
	thread, feed := &l.list.thread, &l.list.feed
	switch {
	case !thread.Loaded(), l.toEnd:
		return l.read(model.ConversationQuery{}, l.takeNewest)
	case l.seek != nil:
		return l.seekOn()
	case thread.Older() != "" && (feed.Top() == 0 || !feed.Following() && feed.Top() < l.list.ahead()):
		return l.read(model.ConversationQuery{Before: thread.Older()}, l.list.prepend)
	case thread.More && feed.Bottom()+l.list.ahead() >= l.list.Len(), !thread.More && (l.stale || l.err != nil):
		return l.readNewer()
	default:
		return nil
	}
}

func (l *loader) takeNewest(got model.Conversation) {
	l.toEnd, l.note = false, got.Note
	l.list.replace(got)
}

func (l *loader) readNewer() tea.Cmd {
	after, live := l.list.thread.Newer(), !l.list.thread.More
	return l.read(model.ConversationQuery{After: after}, func(got model.Conversation) {
		// Whoever follows a conversation that has run far ahead wants its end, and not each page on the way.
		if l.toEnd = got.More && l.list.following(); !l.toEnd {
			l.list.append(got, live)
		}
	})
}

// read asks for a page, and gives it to take unless it replaces all others.
func (l *loader) read(query model.ConversationQuery, take func(model.Conversation)) tea.Cmd {
	l.call++
	l.busy, l.stale = true, l.stale && query.Before != ""
	query.Subagent = l.subagent
	call, client, key := l.call, l.env.Store.Machine(l.row.Machine).Client, l.row.Session
	return loop.Call(l.env.Loop, func(ctx context.Context) (model.Conversation, error) {
		return client.Conversation(ctx, key, query)
	}, func(got model.Conversation, err error) tea.Cmd {
		if call != l.call {
			return nil
		}
		l.busy, l.err = false, err
		switch {
		case err != nil:
			l.fail(err)
		case got.Reset && query.Before+query.After != "":
			l.startOver(got)
		default:
			if l.seek == nil && (got.Note != "" || len(got.Items) > 0) {
				l.note = got.Note
			}
			take(withoutLoops(got, query))
			l.list.trim()
		}
		return nil
	})
}

// withoutLoops ends a conversation at a cursor that leads nowhere, which would else be followed for ever.
func withoutLoops(got model.Conversation, query model.ConversationQuery) model.Conversation {
	if got.Older == query.Before {
		got.Older = ""
	}
	got.More = got.More && got.Newer != "" && got.Newer != query.After
	return got
}

func (l *loader) fail(err error) {
	switch now := l.env.Loop.Now(); {
	case bridgeclient.IsTransient(err), errors.Is(err, context.DeadlineExceeded):
		l.retryAt = now.Add(retryInterval)
	case l.stale: // the row changed during the call
		l.retryAt, l.stale = now, false
	default:
		l.retryAt, l.seek = time.Time{}, nil
	}
}

func (l *loader) startOver(newest model.Conversation) {
	if l.seek != nil || !l.list.following() {
		l.env.Notice.Warn("The conversation had to be read afresh. This is its end")
	}
	l.seek = nil
	l.takeNewest(newest)
}

// stop gives up the seek, and the call that is under way.
func (l *loader) stop() {
	if l.seek = nil; l.busy {
		l.call++
		l.busy, l.stale = false, true
	}
}

// goToEnd follows the conversation again, however far the view is from its end.
func (l *loader) goToEnd() {
	l.stop()
	l.retryAt = l.env.Loop.Now()
	if l.toEnd = l.list.thread.More; !l.toEnd {
		l.list.feed.Follow()
	}
}

// problem says why the conversation cannot be read now, if it cannot.
func (l *loader) problem() string {
	switch {
	case l.row.Session.ID == "":
		return "No session is selected"
	case !l.env.Store.Live(l.row.Machine):
		return "The bridge is lost. The conversation goes on when it is back"
	case l.err == nil:
		return ""
	case bridgeclient.HasCode(l.err, bridgeclient.CodeUnknownRoute):
		return olderBridge
	case l.list.Len() > 0:
		return "Cannot read more: " + l.err.Error()
	default:
		return "Cannot read the conversation: " + l.err.Error()
	}
}
