package pane

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/ttywatch"
	"github.com/agenttui/agenttui/model"
)

const (
	// pollInterval is how often to look for a sign that a client has moved. Looking starts no process.
	pollInterval = time.Second
	// pollBackOff spaces out the polls of a server that fails.
	pollBackOff = 15 * time.Second
)

// visits notices when the person comes to a pane. It belongs to the tracker's goroutine.
type visits struct {
	servers *servers
	visited func(model.SessionKey)
	// nextPoll is zero while no visit is awaited.
	nextPoll time.Time
}

// visit is the wait for the person to come to a session's pane.
type visit struct {
	// serial tells one wait from the next, and is zero while there is none.
	serial int
	at     paneRef
	// call is the number of the next call to the server whose answer counts.
	call int
	// inFront has the time of the last key of each client that showed the pane, by the
	// client's pid. It is nil until that has been seen once.
	inFront map[int]time.Time
}

// notice reports the visits made, and polls the servers where one is awaited.
func (vs *visits) notice(sessions map[model.SessionKey]*tracked, now time.Time) {
	awaiting := map[*server][]*tracked{}
	for _, s := range sessions {
		if s.visit.serial == 0 || !s.place.isVerified() || vs.servers.bySocket[s.place.Socket] == nil {
			continue
		}
		server := vs.servers.bySocket[s.place.Socket]
		awaiting[server] = append(awaiting[server], s)
		switch {
		case s.visit.at != s.place.paneRef:
			vs.begin(s, server)
		case server.ended >= s.visit.call && server.err == nil:
			if s.visit.arrived(server) && vs.servers.ctx.Err() == nil {
				vs.visited(s.Key)
			}
		}
	}
	vs.unwatch(awaiting)
	switch {
	case len(awaiting) == 0:
		vs.nextPoll = time.Time{}
	case vs.nextPoll.IsZero():
		vs.nextPoll = now.Add(pollInterval)
	case !now.Before(vs.nextPoll):
		vs.nextPoll = now.Add(pollInterval)
		for server, there := range awaiting {
			vs.poll(server, there)
		}
	}
}

// unwatch stops watching the clients of all but these servers.
func (vs *visits) unwatch(keep map[*server][]*tracked) {
	for _, server := range vs.servers.bySocket {
		if keep[server] == nil {
			server.unwatch()
		}
	}
}

func (vs *visits) begin(s *tracked, server *server) {
	s.visit = visit{serial: s.visit.serial, at: s.place.paneRef, call: server.begun + 1}
	if server.socket.Attached() {
		vs.servers.ask(server)
	} else {
		s.visit.inFront = map[int]time.Time{}
	}
}

// poll asks a server which panes its clients show, if that may have changed.
func (vs *visits) poll(server *server, awaiting []*tracked) {
	if !server.socket.Attached() {
		server.unwatch()
		for _, s := range awaiting {
			s.visit.inFront = map[int]time.Time{}
		}
		return
	}
	if server.begun > server.ended {
		return // what the clients do meanwhile is kept for the next poll
	}
	age := time.Since(server.asked)
	if server.err != nil || server.view == nil {
		if age >= pollBackOff {
			vs.servers.ask(server)
		}
		return
	}
	urgent := slices.ContainsFunc(awaiting, func(s *tracked) bool { return s.visitIsUrgent })
	if server.signOfChange().isWorthAsking(age, urgent) {
		server.watch.asked()
		vs.servers.ask(server)
	}
}

// arrived reports whether a client has come to the pane, or typed in it, since the last look.
func (v *visit) arrived(server *server) bool {
	before := v.inFront
	v.inFront, v.call = map[int]time.Time{}, server.ended+1
	var arrived bool
	for _, client := range server.view.Clients {
		if !client.Shows(v.at.Pane) {
			continue
		}
		v.inFront[client.PID] = client.Activity
		last, stayed := before[client.PID]
		arrived = arrived || !stayed || client.Activity.After(last) && wasRead(server.view.Panes[v.at.Pane], client.Activity)
	}
	return arrived && before != nil
}

// wasRead reports whether a pane's program can have read a key pressed at that
// time. The prefix key and keys for a popup, such as the dashboard, count as
// the client's activity and never reach the pane.
func wasRead(pane tmux.Pane, pressed time.Time) bool {
	return pane.NoInput || ttywatch.UseSince(pane.TTY, pressed).Read // scrolling back is reading too
}
