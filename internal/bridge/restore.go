package bridge

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// restoreLocked takes up the sessions that the last bridge saved. It reads the
// journal under the lock, which nobody can be waiting for yet.
func (s *Service) restoreLocked(sessions [][]byte, now time.Time) {
	running := map[model.SessionKey]*identity.Process{}
	for _, saved := range sessions {
		loaded, err := s.board.Load(saved, s.Requests.hasRecord, now)
		if err != nil {
			s.drops.Count(health.Journal, "a saved session was not restored: "+err.Error())
			continue
		}
		row, listed := s.board.Row(loaded.Key)
		if listed {
			s.followers.alerts.Prime(row)
		}
		for _, id := range loaded.Requests {
			s.Requests.holds.of(id)
			s.Requests.judge.restoredLocked(id, slices.ContainsFunc(row.Requests, func(shown model.Request) bool { return shown.ID == id }))
		}
		owner, wasAlive := s.board.Owner(loaded.Key)
		switch info, err := proc.Read(owner.Process.PID); {
		case !wasAlive:
		case err == nil && info.Process == owner.Process:
			p := s.owners.Restore(s.recognizer.Describe(info), loaded.Key, owner)
			p.Worker, running[loaded.Key] = p.Worker || len(row.Attach) > 0, p
			if sender.IsBelowACP(info.PID, proc.Getenv(info.PID)) {
				p.MarkACP() // before its proxy is back, no key may go to its editor's pane
			}
		case len(loaded.Requests) == 0:
			if listed { // or a turn that was under way would leave no trace
				s.Timeline.changedLocked(feed.Change{Rows: []model.Session{s.Rows.completeLocked(row)}}, now)
			}
			// With no bridge to hear it, a clean finish looks the same as a crash.
			s.board.Observe(model.Event{Kind: model.EventEnd, Session: loaded.Key, At: now}, now)
		}
		for _, process := range loaded.Processes {
			if proc.Alive(process) {
				s.exits.watch(process)
			} else {
				s.board.Exited(process, now)
			}
		}
	}
	// Only now can an agent be told from one that it runs beneath.
	for key, p := range running {
		s.followers.followLocked(p, key, false)
	}
}
