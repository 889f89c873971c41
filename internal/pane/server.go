package pane

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const (
	maxServers = 64
	// patience is how long anything waits for a server, and shortPatience how
	// long it waits for one that is known to hang.
	patience      = 2 * time.Second
	shortPatience = 200 * time.Millisecond
)

// server is a tmux server, as it was when it last answered.
type server struct {
	socket tmux.Server
	// turn is held for each call, so a server that hangs has one waiting at most.
	turn chan struct{}
	// view is nil until the server has answered.
	view *view

	// begun and ended count the calls for the layout. Those who ask while one
	// is under way share the next, which again marks.
	begun, ended int
	again        bool
	asked        time.Time
	// err is how the last call ended.
	err error
}

// view is a layout, with what the kernel says of its processes.
type view struct {
	tmux.Layout
	process model.Process
	// shells holds each pane's first process, whose exit closes it.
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

// spot returns an open pane of this server.
func (s *server) spot(id model.PaneID) (spot, bool) {
	if _, ok := s.shells()[id]; !ok {
		return spot{}, false
	}
	return spot{Socket: s.socket, Started: s.view.Started, Pane: id}, true
}

func (s *server) hangs() bool {
	return errors.Is(s.err, tmux.ErrTimeout) || s.begun > s.ended && time.Since(s.asked) > patience
}

// exclusively runs call when no other call to this server is under way.
func (s *server) exclusively(ctx context.Context, call func() error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
		return call()
	case <-time.After(patience):
		return tmux.ErrTimeout
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ticket is a wait for an answer that a server gives after the ticket was drawn.
type ticket struct {
	server  *server
	call    int
	expires time.Time
}

func (k ticket) answered() bool { return k.server.ended >= k.call }

// failure returns why the server's view is older than the ticket, if it is.
func (k ticket) failure() error {
	if !k.answered() {
		return tmux.ErrTimeout
	}
	return k.server.err
}

type tickets []ticket

// expiry returns when the wait is over at the latest, or zero if all have answered.
func (held tickets) expiry() time.Time {
	var last time.Time
	for _, k := range held {
		if !k.answered() && k.expires.After(last) {
			last = k.expires
		}
	}
	return last
}

func (held tickets) ready(now time.Time) bool { return !held.expiry().After(now) }

// learn returns the server with this socket, or nil if there is no room for it.
func (t *Tracker) learn(socket tmux.Server) *server {
	if t.servers[socket] != nil || !filepath.IsAbs(string(socket)) {
		return t.servers[socket]
	}
	if len(t.servers) >= maxServers {
		maps.DeleteFunc(t.servers, func(_ tmux.Server, s *server) bool { return errors.Is(s.err, tmux.ErrNoServer) })
	}
	if len(t.servers) < maxServers {
		t.servers[socket] = &server{socket: socket, turn: make(chan struct{}, 1)}
	}
	return t.servers[socket]
}

// askAbout asks the servers that a process may run under: the one that it
// claims, and the one in the nearest environment of its ancestry that has any.
func (t *Tracker) askAbout(process model.Process, claim model.PaneClaim) tickets {
	var inherited string
	for ancestor := range proc.Ancestry(process.PID) {
		if inherited = tmux.Claim(proc.Getenv(ancestor.PID)).Socket; inherited != "" {
			break
		}
	}
	var held tickets
	for socket := range map[string]bool{claim.Socket: true, inherited: true} {
		if server := t.learn(tmux.Server(socket)); server != nil {
			held = append(held, t.ask(server))
		}
	}
	return held
}

func (t *Tracker) askAll() tickets {
	held := make(tickets, 0, len(t.servers))
	for _, server := range t.servers {
		held = append(held, t.ask(server))
	}
	return held
}

func (t *Tracker) ask(s *server) ticket {
	k := ticket{server: s, call: s.begun + 1, expires: time.Now().Add(patience)}
	if s.hangs() {
		k.expires = time.Now().Add(shortPatience)
	}
	if s.begun > s.ended {
		s.again = true
	} else {
		t.call(s)
	}
	return k
}

func (t *Tracker) call(s *server) {
	s.begun, s.again, s.asked = s.begun+1, false, time.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() != nil {
		return
	}
	t.calls.Go(func() {
		var layout tmux.Layout
		err := s.exclusively(t.ctx, func() (err error) {
			layout, err = s.socket.Layout(t.ctx)
			return err
		})
		view := newView(layout)
		t.post(func() { t.answered(s, view, err) })
	})
}

func (t *Tracker) answered(s *server, v *view, err error) {
	gone := errors.Is(err, tmux.ErrNoServer)
	if err != nil && !gone && s.err == nil {
		t.options.Log.Warn("cannot list tmux's panes", "socket", s.socket, "error", err)
	}
	s.ended, s.err = s.ended+1, err
	if err == nil || gone {
		t.adopt(s, v)
	}
	if s.again {
		t.call(s)
	}
}

// adopt takes a new view of a server. One that was never reached stays unknown,
// which leaves its sessions the panes that they posted.
func (t *Tracker) adopt(s *server, v *view) {
	old := s.view
	if old != nil || s.err == nil {
		s.view = v
	}
	dropped := t.bindings.drop(func(b binding) bool {
		current, open := s.spot(b.Pane)
		return b.Socket == s.socket && (!open || current != b.spot)
	})
	if dropped || old == nil || !maps.Equal(old.Panes, v.Panes) || len(old.shells) != len(v.shells) {
		t.reconsiderAll()
	}
}
