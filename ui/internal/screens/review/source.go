package review

import (
	"cmp"
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// scope is which changes are shown.
type scope int

const (
	wholeDiff scope = iota
	sinceLook
	oneRequest
)

// reading is a diff as it was when it was read.
type reading struct {
	scope scope
	base  string
	files []difftext.File
	stat  model.DiffStat
	notes []string
	look  model.LookID
	// err is why there are no files.
	err error
}

// source reads diffs from the bridge, and only when it is asked to.
type source struct {
	session session
	// request is the one that the screen opened on, unless that proved to change no file.
	request model.RequestID
	// shown is nil until the first reading has come.
	shown  *reading
	wanted scope
	// due says that a reading is wanted, and busy that one is under way.
	due, busy    bool
	reconnection store.Reconnection
	// look is that of the latest diff of the session that was shown.
	look  model.LookID
	moved movement
}

func newSource(s session, request model.RequestID) source {
	if request != "" {
		return source{session: s, request: request, wanted: oneRequest, due: true}
	}
	return source{session: s, due: true}
}

func (s *source) read(wanted scope) { s.wanted, s.due = wanted, true }

// scope is that of what is on screen, or else of what is about to be.
func (s *source) scope() scope {
	if s.shown == nil {
		return s.wanted
	}
	return s.shown.scope
}

func (s *source) sync() tea.Cmd {
	if s.shown != nil && !s.busy {
		s.moved.follow(s.session.live(), s.shown.stat)
	}
	if s.reconnection.Happened(s.session.env.Store, s.session.opened.Machine) && s.shown != nil && s.shown.err != nil {
		s.due = true
	}
	if !s.due || s.busy {
		return nil
	}
	s.due = false
	if why := s.session.whyNoDiff(); why != "" && (s.wanted != oneRequest || why != oldBridge) {
		s.fail(s.wanted, errors.New(why))
		return nil
	}
	s.busy = true
	wanted, before, get := s.wanted, movementFrom(s.session.live()), s.getter()
	return loop.Call(s.session.env.Loop, get, func(got *reading, err error) tea.Cmd {
		switch s.busy = false; {
		case s.due: // something else has been asked for since
		case err != nil:
			s.fail(wanted, err)
		case wanted == oneRequest && len(got.files) == 0:
			s.request = ""
			s.read(wholeDiff)
		default:
			s.shown, s.look, s.moved = got, cmp.Or(got.look, s.look), before
		}
		return nil
	})
}

// fail keeps a diff that is on screen, since an old one is better than none.
func (s *source) fail(wanted scope, err error) {
	if s.shown == nil || s.shown.err != nil {
		s.shown = &reading{scope: wanted, err: err}
	} else {
		s.session.env.Notice.Fail("Cannot read the diff", err)
	}
}

// getter returns the call for what is wanted. It runs off the loop.
func (s *source) getter() func(context.Context) (*reading, error) {
	client, key, request, wanted := s.session.env.Store.Machine(s.session.opened.Machine).Client, s.session.opened.Key(), s.request, s.wanted
	if wanted != oneRequest {
		return func(ctx context.Context) (*reading, error) {
			got, err := client.Diff(ctx, key, model.DiffQuery{SinceLook: wanted == sinceLook})
			read := &reading{base: got.Base, files: difftext.FilesOf(got), stat: got.Stat(), notes: got.Notes, look: got.Look}
			if got.SinceLook { // the bridge gives the whole diff if it cannot use the last look
				read.scope = sinceLook
			}
			return read, err
		}
	}
	return func(ctx context.Context) (*reading, error) {
		detail, err := client.Detail(ctx, request)
		got := &reading{scope: wanted, files: difftext.Requested(detail), notes: append(detail.Warnings, detail.DiffNote)}
		for _, file := range got.files {
			got.stat = model.DiffStat{Files: len(got.files), Added: got.stat.Added + file.Added, Removed: got.stat.Removed + file.Removed}
		}
		return got, err
	}
}

// movement tells from a session's row whether its files may have changed since they were read.
type movement struct {
	changes model.DiffStat
	since   time.Time
	// midTurn says that the session has been seen in a turn, and stale that it has moved on.
	midTurn, stale bool
}

func movementFrom(row *rowset.Row) movement {
	if row == nil {
		return movement{}
	}
	return movement{changes: *cmp.Or(row.Changes, &model.DiffStat{}), since: row.Since, midTurn: !screen.TurnOver(row)}
}

func (m *movement) follow(row *rowset.Row, shown model.DiffStat) {
	if row == nil {
		return
	}
	// Reading the diff brings the row's counts up to date, which is no news.
	counted := row.Changes != nil && *row.Changes != m.changes && *row.Changes != shown
	// Marking a session as seen makes it idle, and ends no turn.
	turnEnded := screen.TurnOver(row) && (m.midTurn || row.State != model.StateIdle && row.Since.Sub(m.since) > time.Second)
	m.stale, m.midTurn = m.stale || counted || turnEnded, !screen.TurnOver(row)
}
