package work

import (
	"cmp"

	"github.com/agenttui/agenttui/internal/conversation"
	"github.com/agenttui/agenttui/model"
)

// session is what is known of one session's work. The tracker's lock guards all but its key.
type session struct {
	key model.SessionKey
	cwd string
	// listed says that it has a row, and inTurn that a turn has yet to be counted.
	listed, inTurn bool
	revision       int

	heard   heard
	reading reading
	changes changes
	// costUSD and limits are from its last report of usage.
	costUSD float64
	limits  limits

	// progressed is made by whoever waits for a read or a count, and is closed when one ends.
	progressed chan struct{}
}

// summary is the transcript's, once all of that has been read, and until then the log's.
func (s *session) summary() conversation.Summary {
	if s.reading.summary == nil {
		return s.heard.summary
	}
	summary := *s.reading.summary
	summary.Prompt, summary.Reply = cmp.Or(summary.Prompt, s.heard.summary.Prompt), cmp.Or(summary.Reply, s.heard.summary.Reply)
	return summary
}

func (s *session) complete(row model.Session) model.Session {
	summary := s.summary()
	row.Changes, row.Usage, row.Repeats, row.Revision = s.changes.stat, summary.Usage, summary.Repeats, s.revision
	if s.costUSD > 0 {
		row.Usage = new(*cmp.Or(summary.Usage, &model.Usage{}))
		row.Usage.CostUSD = s.costUSD
	}
	if row.Tasks = nil; len(summary.Tasks) > 0 {
		row.Tasks = &model.Progress{Total: len(summary.Tasks)}
	}
	for _, task := range summary.Tasks {
		if task.Status == model.TaskCompleted {
			row.Tasks.Done++
		}
	}
	return row
}

func (s *session) work() model.Work {
	summary := s.summary()
	work := model.Work{Prompt: summary.Prompt, Reply: summary.Reply, Tasks: summary.Tasks, Calls: summary.Calls, Repeated: summary.Repeated, Files: s.changes.files}
	switch hasSpoken := work.Prompt != "" || work.Reply != "" || len(work.Calls) > 0; {
	case s.reading.failure != "" && (hasSpoken || !s.listed): // an agent writes no transcript until its first prompt
		work.Notes = append(work.Notes, s.reading.failure)
	case s.reading.summary == nil && s.reading.isBehind:
		work.Notes = append(work.Notes, "the transcript is still being read")
	}
	if s.changes.pending > 0 && s.changes.stat == nil && len(s.changes.notes) == 0 {
		work.Notes = append(work.Notes, "the changes are still being counted")
	}
	work.Notes = append(work.Notes, s.changes.notes...)
	return work
}

func (s *session) isBusy() bool { return s.reading.due || s.reading.running || s.changes.pending > 0 }

// wakeWaiters is called when a read or a count has ended.
func (s *session) wakeWaiters() {
	if s.progressed != nil {
		close(s.progressed)
		s.progressed = nil
	}
}
