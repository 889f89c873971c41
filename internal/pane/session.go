package pane

import (
	"time"

	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// addressAge is how old a pane's address must be for a prompt to renew it.
const addressAge = 10 * time.Second

// tracked is a session, as the tracker's goroutine knows it.
type tracked struct {
	Session
	source *report
	// queries are the answers to wait for before the session is placed.
	queries queries
	// prompted is the time of a prompt. The pane that was typed in then may be the session's.
	prompted time.Time
	// terminal is the pane that is, or was at its death, the process's terminal.
	terminal    place
	ancestors   []model.SessionID
	lineageRead bool
	// hadPane says that the process has had a pane. verified says that one was
	// verified, after which the pane that the process claims is ignored.
	hadPane, verified bool
	visit             visit
	visitIsUrgent     bool

	place place
	// told is what Placed was last told. The first placement is always news,
	// since the row may still show the pane of an earlier process.
	told *published
}

type published struct {
	pane     model.Pane
	detached bool
}

func (t *Tracker) apply(u update) {
	s := t.sessions[u.key]
	if s != nil && s.source != u.source {
		// Forgotten, even if it has come back since.
		delete(t.sessions, u.key)
		delete(t.stale, s)
		s = nil
		t.watchOwners()
	}
	if u.source == nil {
		return
	}
	if s == nil {
		s = &tracked{source: u.source}
		t.sessions[u.key] = s
	}
	if s.Process != u.report.Process {
		s.terminal, s.hadPane, s.verified = place{}, false, false
	}
	if !s.sameFacts(u.report.Session) {
		s.queries = t.servers.askAbout(u.report.Process, u.report.Claim)
		if b, ok := t.bindings.find(u.key); ok && t.servers.bySocket[b.Socket] != nil && t.servers.bySocket[b.Socket].begun == 0 {
			s.queries = append(s.queries, t.servers.ask(t.servers.bySocket[b.Socket])) // restored, and not yet checked
		}
	}
	s.Session, s.lineageRead = u.report.Session, false
	if !u.report.prompted.IsZero() {
		t.notePrompt(s, u.report.prompted)
	}
	if s.visit.serial != u.report.awaited {
		s.visit = visit{serial: u.report.awaited}
	}
	s.visitIsUrgent = u.report.urgent
	t.stale[s] = struct{}{}
}

func (t *Tracker) notePrompt(s *tracked, at time.Time) {
	if _, bound := t.bindings.find(s.Key); !bound && s.mayBeTypedElsewhere() {
		s.prompted, s.queries = at, t.servers.askAll()
	} else if server := t.servers.bySocket[s.place.Socket]; server != nil && at.Sub(server.asked) > addressAge {
		t.servers.ask(server)
	}
}

// mayBeTypedElsewhere reports whether the session's prompts can come from a
// pane that is not its terminal. Besides a known worker, that is a process with
// a terminal of its own and a pane's environment, as an older daemon's has.
func (s *tracked) mayBeTypedElsewhere() bool {
	switch {
	case s.Headless, s.terminal.Pane != "":
		return false
	case s.Worker:
		return true
	default:
		info, alive := read(s.Process)
		return alive && info.Terminal != 0 && s.Claim.ID != "" && !s.Nested
	}
}

func read(process model.Process) (proc.Info, bool) {
	info, err := proc.Read(process.PID)
	return info, err == nil && info.Process == process
}

func (t *Tracker) markAllStale() {
	for _, s := range t.sessions {
		t.stale[s] = struct{}{}
	}
}

// markDependentsStale is called when the bindings change. That cannot move a
// session that is placed by its own terminal.
func (t *Tracker) markDependentsStale() {
	for _, s := range t.sessions {
		if s.terminal.Pane == "" {
			t.stale[s] = struct{}{}
		}
	}
}

func (t *Tracker) watchOwners() {
	owners := make(map[model.Process]struct{}, len(t.watches))
	for _, s := range t.sessions {
		if s.place.Owner.PID != 0 {
			owners[s.place.Owner] = struct{}{}
		}
	}
	t.watch(owners)
}

// setPlace records a session's place, and tells the bridge if it has changed.
func (t *Tracker) setPlace(s *tracked, p place) {
	s.place = p
	s.hadPane = s.hadPane || p.Pane != ""
	s.verified = s.verified || p.isVerified()

	// Until there is a binding, each event is a reason to look for the session's
	// ancestors again, since the agent may record them late.
	t.setPlaceIsFinal(s.source, p.isVerified() && p.Source != model.SourceAttach)

	now := published{pane: t.servers.describe(p)}
	if p.Pane == "" {
		lostPane := s.hadPane || s.Claim.ID != "" && !s.Headless
		now.detached = (s.Worker || lostPane) && proc.Alive(s.Process)
	}
	if s.told != nil && *s.told == now || t.ctx.Err() != nil {
		return
	}
	s.told = &now
	if p.Pane == "" {
		t.options.Placed(s.Key, nil, now.detached)
	} else {
		t.options.Placed(s.Key, new(now.pane), false)
	}
}

func (p place) isVerified() bool { return p.Pane != "" && p.Source != model.SourcePosted }
