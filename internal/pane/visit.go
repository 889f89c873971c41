package pane

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/pane/tmux"
)

const (
	pollInterval = time.Second
	// pollBackOff spaces out the polls of a server that fails.
	pollBackOff = 15 * time.Second
	// accessGrain is how coarsely Linux keeps a terminal's access time, in seconds.
	accessGrain = 8
)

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

// noticeVisits polls the servers where a visit is awaited, and reports those made.
func (t *Tracker) noticeVisits(now time.Time) {
	due := !now.Before(t.nextPoll)
	if due {
		t.nextPoll = time.Time{}
	}
	noClients := map[*server]bool{}
	for _, s := range t.sessions {
		if s.visit.serial == 0 || !s.place.isVerified() || t.servers[s.place.Socket] == nil {
			continue
		}
		server := t.servers[s.place.Socket]
		if t.nextPoll.IsZero() {
			t.nextPoll = now.Add(pollInterval)
		}
		switch {
		case s.visit.at != s.place.paneRef:
			t.beginVisit(s, server)
		case server.ended >= s.visit.call && server.err == nil:
			if s.visit.arrived(server) && t.ctx.Err() == nil {
				t.options.Visited(s.Key)
			}
		}
		if _, polled := noClients[server]; due && !polled {
			noClients[server] = !t.poll(server)
		}
		if noClients[server] {
			s.visit.inFront = map[int]time.Time{}
		}
	}
}

func (t *Tracker) beginVisit(s *tracked, server *server) {
	s.visit = visit{serial: s.visit.serial, at: s.place.paneRef, call: server.begun + 1}
	if server.socket.Attached() {
		t.ask(server)
	} else {
		s.visit.inFront = map[int]time.Time{}
	}
}

// poll asks a server which panes its clients show. It reports false if no client is attached.
func (t *Tracker) poll(server *server) bool {
	if !server.socket.Attached() {
		return false
	}
	interval := pollInterval / 2 // a recent answer to someone else will do
	if server.err != nil {
		interval = pollBackOff
	}
	if server.begun == server.ended && time.Since(server.asked) >= interval {
		t.ask(server)
	}
	return true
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
	var stat unix.Stat_t
	if pane.NoInput || unix.Stat(pane.TTY, &stat) != nil {
		return true // scrolling back is reading too
	}
	return stat.Atim.Sec/accessGrain >= pressed.Unix()/accessGrain
}
