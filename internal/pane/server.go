package pane

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const (
	maxServers = 64
	// serverTimeout is how long anything waits for a server, and hungServerTimeout how
	// long it waits for one that is known to hang.
	serverTimeout     = 2 * time.Second
	hungServerTimeout = 200 * time.Millisecond
)

// server is a tmux server, as it was when it last answered.
type server struct {
	socket tmux.Server
	// busy is a lock for each call, so that a hung server has at most one tmux client waiting on it.
	busy chan struct{}
	// view is nil until the server has answered.
	view *view

	// begun and ended count the calls for the layout. Whoever asks during
	// a call shares the next one, and again says that there is to be a next one.
	begun, ended int
	again        bool
	asked        time.Time
	// err is how the last call ended.
	err error
	// watch is nil unless a client is attached and a visit is awaited.
	watch *clientWatch
}

// view is a layout, with what the kernel says of its processes.
type view struct {
	tmux.Layout
	process model.Process
	// shells has each pane's first process, whose exit closes it.
	shells map[model.PaneID]proc.Info
}

func newView(layout tmux.Layout) *view {
	v := &view{Layout: layout, shells: make(map[model.PaneID]proc.Info, len(layout.Panes))}
	if info, err := proc.Read(layout.PID); err == nil {
		v.process = info.Process
	}
	for id, pane := range layout.Panes {
		if info, err := proc.Read(pane.PID); err == nil {
			v.shells[id] = info
		}
	}
	return v
}

func (s *server) shells() map[model.PaneID]proc.Info {
	if s.view == nil {
		return nil
	}
	return s.view.shells
}

func (s *server) dropClosed() {
	maps.DeleteFunc(s.shells(), func(_ model.PaneID, shell proc.Info) bool { return !proc.Alive(shell.Process) })
}

// paneRef returns an open pane of this server.
func (s *server) paneRef(id model.PaneID) (paneRef, bool) {
	if _, ok := s.shells()[id]; !ok {
		return paneRef{}, false
	}
	return paneRef{Socket: s.socket, Started: s.view.Started, Pane: id}, true
}

func (s *server) isHung() bool {
	return errors.Is(s.err, tmux.ErrTimeout) || s.begun > s.ended && time.Since(s.asked) > serverTimeout
}

// exclusively runs call when no other call to this server is under way.
func (s *server) exclusively(ctx context.Context, call func() error) error {
	select {
	case s.busy <- struct{}{}:
		defer func() { <-s.busy }()
		return call()
	case <-time.After(serverTimeout):
		return tmux.ErrTimeout
	case <-ctx.Done():
		return ctx.Err()
	}
}

// query is a wait for a server's layout, from a call that begins after the query was made.
type query struct {
	server  *server
	call    int
	expires time.Time
}

func (q query) answered() bool { return q.server.ended >= q.call }

// failure returns why the server's view is older than the query, if it is.
func (q query) failure() error {
	if !q.answered() {
		return tmux.ErrTimeout
	}
	return q.server.err
}

type queries []query

// expiry returns when the wait is over at the latest, or zero if all have answered.
func (pending queries) expiry() time.Time {
	var last time.Time
	for _, q := range pending {
		if !q.answered() && q.expires.After(last) {
			last = q.expires
		}
	}
	return last
}

func (pending queries) ready(now time.Time) bool { return !pending.expiry().After(now) }
