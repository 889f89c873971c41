package bridge

import (
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// fileSink takes in what the agents' own files say. Each method drains the spool
// first, so that a late hook event is not applied after what followed it.
type fileSink struct{ service *Service }

func (f fileSink) Listed(process model.Process, listing agent.Listing) {
	s := f.service
	info, err := proc.Read(process.PID)
	if err != nil || info.Process != process || checkNamedKey(listing.Session) != nil || sender.IsBelowACP(process.PID, proc.Getenv(process.PID)) {
		return
	}
	// Old versions record no start, so the listing may be that of an earlier owner of the pid.
	if listing.Started == "" {
		if _, isAgent := s.recognizer.Nearest([]proc.Info{info}); !isAgent {
			return
		}
	}
	s.Status.drift.Count(listing.Session, listing.Drift)
	described := s.recognizer.Describe(info)
	listing.Facts = withProject(listing.Facts)
	s.spool.Drain()
	s.update(func(now time.Time) { f.listedLocked(s.owners.Adopt(described), listing, now) })
}

func (f fileSink) listedLocked(p *identity.Process, listing agent.Listing, now time.Time) {
	s, key := f.service, listing.Session
	status := model.Event{
		Kind: model.EventStatus, Session: key, At: notAfter(listing.StatusAt, now),
		Status: listing.Status, Text: listing.WaitingFor, Facts: listing.Facts,
	}
	// A dialog in mid-turn may be holding the turn up. At any other time the person opened it.
	if row, _ := s.board.Row(key); listing.Dialog && row.State != model.StateWorking {
		status.Status = ""
	}
	leftJob := s.owners.JobOf(p)
	runs := s.owners.ClaimListed(p, listing, status, now)
	s.followers.followJobLocked(leftJob)
	s.followers.followJobLocked(s.owners.JobOf(p))
	if !runs {
		return
	}
	if s.owners.IsBeside(p, key) {
		s.board.ApplyBeside(p.Process, status, now)
		return
	}
	s.followers.statusDelay.observe(p.Process, status, now)
	s.board.SetAttach(key, listing.Attach, now)
	s.followers.followLocked(p, key, false)
}

func (f fileSink) Transcribed(key model.SessionKey, events []model.Event) {
	s := f.service
	session, _, isSubagents := strings.Cut(string(key.ID), subagentMark)
	key.ID = model.SessionID(session)
	s.spool.Drain()
	s.update(func(now time.Time) {
		for _, event := range events {
			if isSubagents && event.Kind != model.EventToolEnd {
				continue
			}
			// Processes that share a session share its transcript, which does not say whose turn a line ends.
			if s.owners.IsShared(key) && event.Kind != model.EventToolEnd && event.Kind != model.EventInfo {
				continue
			}
			event.Session, event.At = key, notAfter(event.At, now)
			s.board.Observe(event, now)
		}
	})
}

func (f fileSink) Grew(key model.SessionKey, isOld bool) {
	session, _, _ := strings.Cut(string(key.ID), subagentMark)
	key.ID = model.SessionID(session)
	f.service.Work.tracker.Grew(key, isOld)
}

func (f fileSink) Drifted(key model.SessionKey, found agent.Drift) {
	f.service.Status.drift.Count(key, found)
}
