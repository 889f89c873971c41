package bridge

import (
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// guardedExitDelay lets guard pass on an agent's last words before its exit is judged.
const guardedExitDelay = 250 * time.Millisecond

// exits watches for the end of each process that matters to a row. Its methods need the service's lock, except exited.
type exits struct {
	service *Service
	// onExit is exited, except in a replay.
	onExit  func(model.Process)
	watches map[model.Process]func()
}

func newExits(s *Service) *exits {
	e := &exits{service: s, watches: map[model.Process]func(){}}
	e.onExit = e.exited
	return e
}

func (e *exits) watch(process model.Process) {
	if e.watches[process] == nil {
		e.watches[process] = proc.OnExit(process, func() { e.onExit(process) })
	}
}

func (e *exits) stop() {
	for _, stop := range e.watches {
		stop()
	}
}

// exited tells the board of a process's end, once all that the process said before it is in.
func (e *exits) exited(process model.Process) {
	s := e.service
	s.spool.Drain()
	var guarded bool
	var key model.SessionKey
	var transcript string
	s.update(func(time.Time) {
		if p := s.owners.Lookup(process); p != nil {
			guarded, key, transcript = p.IsGuarded(), p.Current, s.board.Facts(p.Current).Transcript
		}
	})
	if guarded {
		select {
		case <-time.After(guardedExitDelay):
		case <-s.done:
		}
	}
	crashed := leftListing(key.Agent, transcript, process)
	s.update(func(now time.Time) {
		s.Steering.exitedLocked(process, now)
		// Of a process that never says when a turn ends, an exit with nothing open and no sign of a crash is a finish.
		if p := s.owners.Lookup(process); p != nil && !p.ReportsTurns && !crashed && !s.owners.IsShared(p.Current) {
			if row, listed := s.board.Row(p.Current); listed && row.PID == process.PID && len(row.Requests) == 0 && !s.Requests.judge.hasOpenLocked(p.Current) {
				s.board.Observe(model.Event{Kind: model.EventEnd, Session: p.Current, At: now}, now)
			}
		}
		job := s.owners.JobOf(s.owners.Lookup(process))
		s.owners.Exited(process, now)
		s.followers.followJobLocked(job)
		s.followers.observer.ForgetProcess(process)
		delete(e.watches, process)
	})
}

// leftListing reports whether a process that has gone is still in its agent's registry, as after a crash.
func leftListing(name model.Agent, transcript string, process model.Process) bool {
	lister, configDir, ok := configDirOf[agent.Lister](name, transcript)
	if !ok {
		return false
	}
	_, err := lister.ReadListing(configDir, process.PID)
	return err == nil
}
