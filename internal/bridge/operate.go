package bridge

import (
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// CheckOperator fails for a caller that may report and read, but change nothing.
func (s *Service) CheckOperator(caller identity.Caller) error {
	if caller.Err != nil {
		return caller.Err
	}
	if above, found := s.recognizer.Nearest(caller.Chain); found {
		return Refuse(bridgeclient.CodeForbidden,
			"this process runs under an agent (%s, pid %d), so it may report and read rows, but change nothing and read no session's work", above.Program, above.Process.PID)
	}
	// A connection can outlive the process that made it, in the hands of a child that the chain says nothing of.
	if !proc.Alive(caller.Self().Process) {
		return identity.ErrCallerGone
	}
	return nil
}

// NotePresence says that an operator has just pressed a key. Only the user at a dashboard is at the desk.
func (s *Service) NotePresence(by model.Operator) {
	if by.Actor == model.ActorUser && by.Via == model.ViaDashboard {
		s.followers.alerts.SawKey(time.Now())
	}
}

// A RowAction is something that an operator does to a row.
type RowAction func(board *model.Board, key model.SessionKey, by model.Operator, now time.Time) error

// The actions on a row.
var (
	Quarantine RowAction = (*model.Board).Quarantine
	Visit      RowAction = (*model.Board).Visit
	Restore    RowAction = func(b *model.Board, key model.SessionKey, _ model.Operator, now time.Time) error {
		return b.Restore(key, now)
	}
	MarkSeen RowAction = func(b *model.Board, key model.SessionKey, _ model.Operator, now time.Time) error {
		return b.MarkSeen(key, now)
	}
	Purge RowAction = func(b *model.Board, key model.SessionKey, _ model.Operator, _ time.Time) error {
		return b.Purge(key)
	}
)

// Act applies an action to a row, and returns once the journal has it. With no agent, the key's id may be a unique prefix.
func (r *Rows) Act(action RowAction, key model.SessionKey, by model.Operator) error {
	s := r.service
	s.spool.Drain()
	err := s.try(func(now time.Time) error {
		key, err := s.board.FindSession(key)
		if err != nil {
			return err
		}
		s.saver.saveNow(key)
		return action(s.board, key, by, now)
	})
	if err == nil {
		<-s.journal.Written()
	}
	return err
}
