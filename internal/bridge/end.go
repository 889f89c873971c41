package bridge

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const (
	// endGrace is how long a process gets to exit by itself. Claude Code gives its last hook half of that.
	endGrace = 3 * time.Second
	// killPatience is how long a kill may take. A process that waits for a hung disk outlasts it.
	killPatience = 5 * time.Second
)

// ending is a process that has been told to exit.
type ending struct {
	session model.SessionKey
	by      model.Operator
	// exited is closed once the board knows of the exit.
	exited chan struct{}
}

func (st *Steering) whyNoEndLocked(row model.Session, p *identity.Process) string {
	switch {
	case p.Traits.Daemon:
		return fmt.Sprintf("Its process (pid %d) is a daemon, which hosts other sessions too", row.PID)
	case st.servers.hostsOthers(p.Process, row.Key()):
		return fmt.Sprintf("Its process (pid %d) hosts other sessions too", row.PID)
	default:
		return ""
	}
}

// End closes a session's process, gently and then by force, and returns once it has
// exited. After the first signal it is carried through, even if ctx ends.
func (st *Steering) End(ctx context.Context, key model.SessionKey, by model.Operator) error {
	s := st.service
	row, err := s.Rows.find(key)
	if err != nil {
		return err
	}
	if row.Cannot.End != "" {
		return refuseFor("end", row.Cannot.End)
	}
	e, err := st.beginEnd(row.Key(), by)
	if errors.Is(err, proc.ErrGone) {
		return Refuse(bridgeclient.CodeConflict, "the session's process has exited already")
	}
	if err != nil {
		return asConflict(err)
	}
	select {
	case <-e.exited:
		s.update(func(time.Time) {}) // the row is staged by the time that the lock is free
		<-s.journal.Written()
		return nil
	case <-time.After(endGrace + killPatience):
		return fmt.Errorf("pid %d was killed, but has yet to exit", row.PID)
	case <-s.done:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// beginEnd tells a session's process to exit, unless that has been done.
func (st *Steering) beginEnd(key model.SessionKey, by model.Operator) (e *ending, err error) {
	s := st.service
	process := s.ownerOf(key)
	handle, err := proc.Open(process)
	if err != nil {
		return nil, err
	}
	var began bool
	// The signal goes under the lock, so that nothing that it sets off is heard before its cause.
	err = s.try(func(now time.Time) error {
		if e = st.endings[process]; e != nil {
			return nil
		}
		row, _ := s.Rows.oneLocked(key)
		if owner, _ := s.board.Owner(key); owner.Process != process || row.Cannot.End != "" {
			return errors.New("the session changed as it was being ended; try again")
		}
		if err := handle.Signal(syscall.SIGTERM); err != nil {
			return fmt.Errorf("signal pid %d: %w", process.PID, err)
		}
		e, began = &ending{session: key, by: by, exited: make(chan struct{})}, true
		st.endings[process] = e
		st.logLocked(row, model.Ending{Outcome: model.Ended}.By(by), "", now)
		s.board.WithdrawAll(key, by, now)
		s.saver.saveNow(key)
		s.jobs.Go(func() { st.finishEnd(handle, e) })
		return nil
	})
	if !began {
		handle.Close()
	}
	return e, err
}

func (st *Steering) finishEnd(handle *proc.Handle, e *ending) {
	defer handle.Close()
	_ = handle.Signal(syscall.SIGCONT) // a stopped process acts on no signal but a kill
	select {
	case <-e.exited:
		return
	case <-time.After(endGrace):
	case <-st.service.done: // history says that it was ended, and no later bridge would see to that
	}
	if err := handle.Signal(syscall.SIGKILL); err != nil && !errors.Is(err, proc.ErrGone) {
		st.service.drops.Count(health.Conflict, fmt.Sprintf("session %s was not killed: %v", e.session.ID, err))
	}
}

// exitedLocked comes before the board hears of an exit, so that one that was asked for is not taken for a death.
func (st *Steering) exitedLocked(process model.Process, now time.Time) {
	s, e := st.service, st.endings[process]
	if e == nil {
		return
	}
	if owner, alive := s.board.Owner(e.session); alive && owner.Process == process && !s.owners.IsShared(e.session) {
		s.board.WithdrawAll(e.session, e.by, now)
		s.board.Observe(model.Event{Kind: model.EventEnd, Session: e.session, At: now}, now)
	}
	delete(st.endings, process)
	s.saver.saveNow(e.session)
	close(e.exited)
}
