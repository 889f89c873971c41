package pane

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// servers are the tmux servers that sessions may run under. They belong to the tracker's goroutine, and call tmux on others.
type servers struct {
	ctx context.Context //nolint:containedctx // the tracker's lifetime
	log *slog.Logger
	// schedule has the tracker's goroutine run a task, and setView is given each answer there.
	schedule func(task func())
	setView  func(*server, *view)
	bySocket map[tmux.Server]*server

	// mu keeps a call from starting while the last ones are waited for.
	mu    sync.Mutex
	calls sync.WaitGroup
}

// wait returns once the calls that are under way have ended. ctx must have ended.
func (ss *servers) wait() {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.calls.Wait()
}

// at returns the server with this socket, or nil if there is no room for it.
func (ss *servers) at(socket tmux.Server) *server {
	if ss.bySocket[socket] != nil || !filepath.IsAbs(string(socket)) {
		return ss.bySocket[socket]
	}
	if len(ss.bySocket) >= maxServers {
		maps.DeleteFunc(ss.bySocket, func(_ tmux.Server, s *server) bool { return errors.Is(s.err, tmux.ErrNoServer) })
	}
	if len(ss.bySocket) < maxServers {
		ss.bySocket[socket] = &server{socket: socket, busy: make(chan struct{}, 1)}
	}
	return ss.bySocket[socket]
}

// askAbout asks the servers that a process may run under: the one that it
// claims, and the one in the nearest environment of its ancestry that has any.
func (ss *servers) askAbout(process model.Process, claim model.PaneClaim) queries {
	var inherited string
	for ancestor := range proc.Ancestry(process.PID) {
		if inherited = tmux.Claim(proc.Getenv(ancestor.PID)).Socket; inherited != "" {
			break
		}
	}
	var pending queries
	for socket := range map[string]bool{claim.Socket: true, inherited: true} {
		if server := ss.at(tmux.Server(socket)); server != nil {
			pending = append(pending, ss.ask(server))
		}
	}
	return pending
}

func (ss *servers) askAll() queries {
	pending := make(queries, 0, len(ss.bySocket))
	for _, server := range ss.bySocket {
		pending = append(pending, ss.ask(server))
	}
	return pending
}

func (ss *servers) ask(s *server) query {
	q := query{server: s, call: s.begun + 1, expires: time.Now().Add(serverTimeout)}
	if s.isHung() {
		q.expires = time.Now().Add(hungServerTimeout)
	}
	if s.begun > s.ended {
		s.again = true
	} else {
		ss.call(s)
	}
	return q
}

func (ss *servers) call(s *server) {
	s.begun, s.again, s.asked = s.begun+1, false, time.Now()
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if ss.ctx.Err() != nil {
		return
	}
	ss.calls.Go(func() {
		var layout tmux.Layout
		err := s.exclusively(ss.ctx, func() (err error) {
			layout, err = s.socket.Layout(ss.ctx)
			return err
		})
		view := newView(layout)
		ss.schedule(func() { ss.answered(s, view, err) })
	})
}

func (ss *servers) answered(s *server, v *view, err error) {
	gone := errors.Is(err, tmux.ErrNoServer)
	if err != nil && !gone && s.err == nil {
		ss.log.Warn("cannot list tmux's panes", "socket", s.socket, "error", err)
	}
	s.ended, s.err = s.ended+1, err
	if err == nil || gone {
		ss.setView(s, v)
	}
	if s.again {
		ss.call(s)
	}
}

// isOpen reports whether a place is still valid. If its server has not answered
// yet, only its process is checked.
func (ss *servers) isOpen(p place) bool {
	if server := ss.bySocket[p.Socket]; server != nil && server.view != nil {
		if current, ok := server.paneRef(p.Pane); !ok || current != p.paneRef {
			return false
		}
	}
	return proc.Alive(p.Owner)
}

// findPane returns the open pane whose first process matches.
func (ss *servers) findPane(source model.PaneSource, match func(shell proc.Info) bool) (place, bool) {
	for _, server := range ss.bySocket {
		for id, shell := range server.shells() {
			if match(shell) && proc.Alive(shell.Process) {
				at, _ := server.paneRef(id)
				return place{paneRef: at, Source: source, Owner: shell.Process}, true
			}
		}
	}
	return place{}, false
}

func (ss *servers) paneWithTerminal(source model.PaneSource, terminal proc.Terminal) (place, bool) {
	return ss.findPane(source, func(shell proc.Info) bool { return terminal != 0 && shell.Terminal == terminal })
}

// describe adds the pane's present address, which changes when it is moved or renamed.
func (ss *servers) describe(p place) model.Pane {
	pane := model.Pane{ID: p.Pane, Source: p.Source, Socket: string(p.Socket)}
	if server := ss.bySocket[p.Socket]; server != nil && server.view != nil {
		pane.Address = server.view.Panes[p.Pane].Address
	}
	return pane
}
