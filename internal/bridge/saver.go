package bridge

import (
	"log/slog"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

// saveDelay merges the writes of routine activity. Requests do not wait for it.
const saveDelay = 250 * time.Millisecond

// saver decides when a changed session goes to the journal. Its methods need the service's lock.
type saver struct {
	board   *model.Board
	journal *journal.Journal
	log     *slog.Logger
	alarm   *alarm

	urgent, routine map[model.SessionKey]struct{}
}

func newSaver(board *model.Board, store *journal.Journal, log *slog.Logger, locked locker) *saver {
	s := &saver{board: board, journal: store, log: log, urgent: map[model.SessionKey]struct{}{}, routine: map[model.SessionKey]struct{}{}}
	s.alarm = newAlarm(locked, func(time.Time) { s.stage(s.routine) })
	return s
}

// saveNow has a session saved as the present change is passed on.
func (s *saver) saveNow(key model.SessionKey) { s.urgent[key] = struct{}{} }

// saveSoon has a session saved within saveDelay.
func (s *saver) saveSoon(key model.SessionKey, now time.Time) {
	s.routine[key] = struct{}{}
	s.alarm.set(now.Add(saveDelay), now)
}

func (s *saver) stageUrgent() { s.stage(s.urgent) }

func (s *saver) stage(keys map[model.SessionKey]struct{}) {
	for key := range keys {
		delete(s.urgent, key)
		delete(s.routine, key)
		if saved, err := s.board.Save(key); err != nil {
			s.log.Error("session not saved", "error", err)
		} else {
			s.journal.StageSession(key, saved)
		}
	}
}

// stop saves whatever is waiting.
func (s *saver) stop() {
	s.alarm.stop()
	s.stage(s.routine)
}
