package timeline

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	// figuresLag is how long after a turn its changes and usage may arrive. Later changes are somebody else's.
	figuresLag = time.Minute
	// failureLag is how far apart a hook and the agent's files can be in telling of one failure.
	failureLag = 10 * time.Second
	// leastWork tells a turn from the moment for which an agent is busy as it quits.
	leastWork = 2 * time.Second
	// firstEditLag is sooner than an agent edits in a new turn. Changes that come by then are the last turn's.
	firstEditLag = 5 * time.Second
)

// session follows a row, to tell the end of a turn from the same news over again.
type session struct {
	row   model.Session
	facts model.Facts
	// last is the entry for its latest turn, or nil.
	last *item
	// began is when it was first seen to work after that turn, or zero.
	began time.Time
	// rested is the Since of its last row that showed an ending. After a compaction a row goes back to that.
	rested time.Time
	// isOutdated says that its row came back from a crash showing the end of a turn before last.
	isOutdated bool
	// wasEnded says that an operator has ended it, and that has its own entry.
	wasEnded bool
}

// endingOf returns how a row's turn ended, or nothing if the row does not say that it has.
func endingOf(row model.Session) (kind model.TimelineKind, message string) {
	switch {
	case row.State == model.StateDone:
		return model.TimelineFinished, row.Message
	case row.State == model.StateFailed:
		return model.TimelineFailed, row.Message
	case row.State == model.StateOrphan && !row.Alive:
		return model.TimelineDied, row.Summary
	default:
		return "", ""
	}
}

func (l *Log) observeRowLocked(row model.Session, facts model.Facts, now time.Time) {
	s, known := l.sessions[row.Key()]
	kind, message := endingOf(row)
	if !known {
		s = &session{last: l.entries.lastTurn(row.Key())}
		s.isOutdated = slices.ContainsFunc(l.entries.turns, func(it *item) bool {
			return it != s.last && it.Key() == row.Key() && it.Kind == kind && it.Message == message && !it.Time.Before(row.Since)
		})
		l.sessions[row.Key()] = s
	}
	if kind != "" && row.Alive && row.State == s.row.State && !row.Since.Equal(s.row.Since) {
		s.began = row.Since // a whole turn came in one step
	}
	if row.State == model.StateWorking && s.row.State == model.StateIdle {
		s.began = time.Time{} // the turn before was interrupted
	}
	if row.PID != s.row.PID {
		s.wasEnded = false // it was resumed while quarantine kept its row
	}
	s.isOutdated = s.isOutdated && (!known || (s.began.IsZero() && row.Message == s.row.Message && row.State != model.StateWorking))
	s.row, s.facts = row, facts
	switch {
	case s.isOutdated:
		return
	case kind != "":
		if s.isAnotherTurn(kind, message, now) {
			l.addTurnLocked(s, kind, message, s.endedAt(known, now), now)
		} else {
			l.amendTurnLocked(s, kind, message, now)
		}
		s.began, s.rested = time.Time{}, row.Since
		return
	case row.State == model.StateWorking:
		// After a crash, a row may have been saved before its turn ended, and the entry after.
		if isStale := !known && s.last != nil && s.last.Time.After(row.Since); s.began.IsZero() && !isStale {
			s.began = row.Since
		}
	case len(row.Requests) > 0 && row.Message != "" && !s.began.IsZero():
		// A request that outlives its turn hides the ending, but only an ending sets the message.
		l.addTurnLocked(s, model.TimelineFinished, row.Message, now, now)
		return
	}
	if s.last != nil {
		l.amendTurnLocked(s, s.last.Kind, s.last.Message, now)
	}
}

// endedAt is now, unless the row comes from before the bridge started.
func (s *session) endedAt(known bool, now time.Time) time.Time {
	if known {
		return now
	}
	return s.row.Since
}

func (s *session) isAnotherTurn(kind model.TimelineKind, message string, now time.Time) bool {
	switch last := s.last; {
	case last == nil:
		return true
	case !s.began.IsZero():
		return !s.row.Since.Equal(s.rested) || kind != last.Kind || message != last.Message
	case kind == model.TimelineDied || last.Kind == model.TimelineDied || last.Kind == model.TimelineExited:
		return kind != last.Kind
	case kind == model.TimelineFailed && last.Kind == kind && now.Sub(last.Time) < failureLag:
		return false
	default: // some agents tell only of the ends of their turns
		return message != last.Message && message != "" && last.Message != ""
	}
}

// observeRemovalLocked keeps a session that ends in mid-turn from vanishing. It may well have finished, but it never said so.
func (l *Log) observeRemovalLocked(key model.SessionKey, now time.Time) {
	s := l.sessions[key]
	delete(l.sessions, key)
	if s == nil || s.wasEnded {
		return
	}
	inTurn := !s.began.IsZero() && s.row.State != model.StateIdle && s.row.State != model.StateQuarantined
	if inTurn && (s.last == nil || now.Sub(s.began) >= leastWork) {
		l.addTurnLocked(s, model.TimelineExited, s.row.Summary, now, now)
	}
}

func (l *Log) addTurnLocked(s *session, kind model.TimelineKind, message string, ended, now time.Time) {
	row, cursor := s.row, l.nextLocked(now)
	turn := &item{Cursor: cursor, Entrypoint: row.Entrypoint, Transcript: s.facts.Transcript, TimelineEntry: model.TimelineEntry{
		ID: "t" + strconv.FormatInt(int64(cursor), 36), Kind: kind, Time: ended.Round(0),
		Agent: row.Agent, Session: row.ID, Title: row.Title, Project: row.Project, Cwd: row.Cwd, Branch: row.Branch,
		Task: cmp.Or(s.facts.LastPrompt, row.Topic), Message: message, Changes: row.Changes, Usage: row.Usage,
	}}
	if ended.Before(l.opened) && ended.Before(now) {
		turn.Cursor = cursorAt(ended) // it may have been seen, and have given way to newer entries since
	}
	s.began = time.Time{}
	l.putTurnLocked(s, turn)
}

// amendTurnLocked takes up what is learned of a turn after it has ended.
func (l *Log) amendTurnLocked(s *session, kind model.TimelineKind, message string, now time.Time) {
	turn := *s.last
	turn.Kind, turn.Message = kind, cmp.Or(message, turn.Message)
	if now.Sub(turn.Time) < figuresLag {
		turn.Transcript = cmp.Or(turn.Transcript, s.facts.Transcript)
		if s.began.IsZero() || now.Sub(s.began) < firstEditLag {
			turn.Changes = cmp.Or(s.row.Changes, turn.Changes)
		}
		if s.began.IsZero() {
			turn.Usage, turn.Task = cmp.Or(s.row.Usage, turn.Usage), cmp.Or(turn.Task, s.facts.LastPrompt, s.row.Topic)
		}
	}
	if !reflect.DeepEqual(&turn, s.last) {
		l.putTurnLocked(s, &turn)
	}
}

func (l *Log) putTurnLocked(s *session, turn *item) {
	turn.Muted = l.isMuted(turn)
	s.last = turn
	l.entries.putTurn(turn)
	l.stageLocked(line{Turn: turn})
	l.recountLocked()
}
