package timeline

import (
	"context"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// callOf returns the item for a record, or nil if the timeline has no place for it.
func callOf(record model.Record) *item {
	var kind model.TimelineKind
	switch byRule := record.Actor == model.ActorRule; {
	case record.Outcome == model.Blocked:
		kind = model.TimelineBlocked
	case record.Outcome == model.Expired:
		kind = model.TimelineExpired
	case record.Outcome == model.Denied && byRule:
		kind = model.TimelineDenied
	case record.Outcome == model.Approved && byRule:
		kind = model.TimelineAllowed
	case record.Outcome == model.Interrupted:
		kind = model.TimelineInterrupted
	case record.Outcome == model.Ended:
		kind = model.TimelineEnded
	case record.Outcome == model.Undelivered:
		kind = model.TimelineUndelivered
	default:
		return nil
	}
	at := record.Time.Round(0)
	return &item{Cursor: cursorAt(at), TimelineEntry: model.TimelineEntry{
		ID: string(record.Request), Kind: kind, Time: at,
		Agent: record.Agent, Session: record.Session, Title: record.Title, Project: record.Project, Cwd: record.Cwd, Branch: record.Branch,
		Count: 1, Calls: []model.TimelineCall{{Request: record.Request, Time: at, Summary: record.Summary, Rule: record.Rule}},
	}}
}

func (l *Log) observeRecordLocked(record model.Record, now time.Time) {
	call := callOf(record)
	if call == nil {
		return
	}
	if s := l.sessions[call.Key()]; s != nil {
		call.Entrypoint, call.Transcript = s.row.Entrypoint, s.facts.Transcript
		s.wasEnded = s.wasEnded || record.Outcome == model.Ended
	}
	call.Cursor, call.Muted = l.nextLocked(now), l.isMuted(call)
	l.entries.addCall(call)
	if l.backlog.isNew {
		l.rewriteLocked() // or the next bridge would take this call for one from before the timeline began
	}
	if call.Kind == model.TimelineAllowed {
		l.reviseLocked()
	} else {
		l.recountLocked()
	}
}

// restoreCalls reads the calls that ended under earlier bridges.
func (l *Log) restoreCalls(ctx context.Context) {
	defer close(l.restored)
	calls, err := l.readCalls(ctx)
	if ctx.Err() != nil || (len(calls) == 0 && err == nil) {
		return
	}
	defer l.options.Restored()
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.notes = append(l.notes, "Some earlier requests are missing: "+err.Error())
	}
	known := map[string]bool{}
	for _, call := range slices.Concat(l.entries.notable, l.entries.allowed) {
		known[call.ID] = true
	}
	entrypoints := map[model.SessionKey]string{}
	for _, turn := range l.entries.turns {
		entrypoints[turn.Key()] = turn.Entrypoint
	}
	for _, call := range calls {
		if !known[call.ID] {
			call.Entrypoint = entrypoints[call.Key()]
			call.Muted, l.latest = l.isMuted(call), max(l.latest, call.Cursor)
			l.entries.addCall(call)
		}
	}
	l.recountLocked()
}

func (l *Log) readCalls(ctx context.Context) (calls []*item, err error) {
	for _, filter := range []model.HistoryFilter{
		{Outcomes: []model.Outcome{model.Blocked, model.Expired, model.Denied}, Last: maxNotableCalls},
		{Outcomes: []model.Outcome{model.Interrupted, model.Ended, model.Undelivered}, Last: maxNotableCalls},
		{Outcomes: []model.Outcome{model.Approved}, Last: maxAllowedCalls},
	} {
		for record, err := range l.options.History(ctx, filter) {
			if err != nil {
				return calls, err
			}
			if call := callOf(record); call != nil {
				calls = append(calls, call)
			}
		}
	}
	return calls, nil
}
