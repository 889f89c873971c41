package pane

import (
	"time"

	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// addressAge is how old a pane's address must be for a prompt to renew it.
const addressAge = 10 * time.Second

// update is a report as it stood when the inbox was read.
type update struct {
	key    model.SessionKey
	report report
	// source is the report in the inbox, or nil for a forgotten session.
	source *report
}

// tracked is a session, as the tracker's goroutine holds it.
type tracked struct {
	Session
	source *report
	// tickets are the answers to wait for before the session is placed.
	tickets tickets
	// prompted is when the prompt came whose typing may yet bind the session.
	prompted time.Time
	// terminal is the pane that is, or was at its death, the process's terminal.
	terminal    place
	ancestors   []model.SessionID
	lineageRead bool
	// hadPane marks a process that was once placed, and verified one whose
	// claim is thereby known to add nothing.
	hadPane, verified bool
	visit             visit

	place place
	// told is what Placed was last told. The first placement is always news,
	// since the row may hold the pane of an earlier process.
	told *placement
}

type placement struct {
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
		t.watchHolders()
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
	if !s.sameEvidence(u.report.Session) {
		s.tickets = t.askAbout(u.report.Process, u.report.Claim)
		if b, ok := t.bindings.find(u.key); ok && t.servers[b.Socket] != nil && t.servers[b.Socket].begun == 0 {
			s.tickets = append(s.tickets, t.ask(t.servers[b.Socket])) // restored, and not yet checked
		}
	}
	s.Session, s.lineageRead = u.report.Session, false
	if !u.report.prompted.IsZero() {
		t.notePrompt(s, u.report.prompted)
	}
	if s.visit.serial != u.report.awaited {
		s.visit = visit{serial: u.report.awaited}
	}
	t.stale[s] = struct{}{}
}

func (t *Tracker) notePrompt(s *tracked, at time.Time) {
	if _, bound := t.bindings.find(s.Key); !bound && s.mayBeTypedElsewhere() {
		s.prompted, s.tickets = at, t.askAll()
	} else if server := t.servers[s.place.Socket]; server != nil && at.Sub(server.asked) > addressAge {
		t.ask(server)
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

func (t *Tracker) reconsiderAll() {
	for _, s := range t.sessions {
		t.stale[s] = struct{}{}
	}
}

// reconsiderDependents is for a change of bindings, which cannot move a session from its terminal.
func (t *Tracker) reconsiderDependents() {
	for _, s := range t.sessions {
		if s.terminal.Pane == "" {
			t.stale[s] = struct{}{}
		}
	}
}

func (t *Tracker) watchHolders() {
	holders := make(map[model.Process]struct{}, len(t.watches))
	for _, s := range t.sessions {
		if s.place.Holder.PID != 0 {
			holders[s.place.Holder] = struct{}{}
		}
	}
	t.watch(holders)
}

// settle records a session's place, and tells the bridge if it is news.
func (t *Tracker) settle(s *tracked, p place) {
	s.place = p
	s.hadPane = s.hadPane || p.Pane != ""
	s.verified = s.verified || p.isVerified()

	t.mu.Lock()
	// Short of a binding, any event may find the roster written at last.
	s.source.settled = p.isVerified() && p.Source != model.SourceAttach
	t.mu.Unlock()

	now := placement{pane: t.describe(p)}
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

// describe adds where the pane is now, so that moves and renames apply on top of a binding.
func (t *Tracker) describe(p place) model.Pane {
	pane := model.Pane{ID: p.Pane, Source: p.Source, Socket: string(p.Socket)}
	if server := t.servers[p.Socket]; server != nil && server.view != nil {
		pane.Address = server.view.Panes[p.Pane].Address
	}
	return pane
}
