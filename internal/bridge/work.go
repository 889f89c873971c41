package bridge

import (
	"context"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/bridge/work"
	"github.com/agenttui/agenttui/internal/conversation"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/internal/workspace/git"
	"github.com/agenttui/agenttui/model"
)

// Work follows what each session does.
type Work struct {
	service *Service
	tracker *work.Tracker
	// published are the plan limits that watchers were last told of. The service's lock guards them.
	published []model.PlanLimit
}

func newWork(s *Service) *Work {
	w := &Work{service: s}
	w.tracker = work.New(work.Options{
		Open:    func(agent model.Agent, path string) (work.Transcript, bool) { return conversation.Open(agent, path) },
		Stat:    git.Stat,
		Changed: w.publish,
	})
	return w
}

// Of returns what a session has been doing.
func (w *Work) Of(ctx context.Context, prefix model.SessionKey) (model.Work, error) {
	found, err := w.service.Rows.findSubject(prefix)
	if err != nil {
		return model.Work{}, err
	}
	done := w.tracker.Work(ctx, found.tracked())
	if found.cwd != "" {
		done.Notes = append(done.Notes, work.SharingNotes(w.service.Rows.sharers(found))...)
	}
	return done, nil
}

// Conversation returns one page of a session's conversation.
func (w *Work) Conversation(_ context.Context, prefix model.SessionKey, query model.ConversationQuery) (model.Conversation, error) {
	if query.Before != "" && query.After != "" {
		return model.Conversation{}, Refuse(bridgeclient.CodeBadRequest, "give before or after, not both")
	}
	found, err := w.service.Rows.findSubject(prefix)
	if err != nil {
		return model.Conversation{}, err
	}
	page, err := w.tracker.Conversation(found.tracked(), query)
	if page.Items == nil {
		page.Items = []model.Item{}
	}
	return page, asConflict(err)
}

// heardLocked takes an admitted report's event, unless the agent's hooks tell of the same thing.
func (w *Work) heardLocked(p *identity.Process, report bridgeclient.Report) {
	event := report.Event
	can, _ := sender.Of(report.Route)
	if p.Hooked && !can.InTerminal && (event.Kind == model.EventPrompt || event.Kind == model.EventDone) {
		return
	}
	// Every late prompt is marked as injected, and only one that the user typed has kept its words.
	if w.service.Reports.arrivals.of(report.Nonce) == late && event.Text != "" {
		event.Injected = false
	}
	w.tracker.Hear(event)
	if told := report.Work; told != nil {
		w.tracker.HearWork(event.Session, told.Tasks, told.CostUSD)
	}
}

// changedLocked takes what has become of a session, before its row is completed.
func (w *Work) changedLocked(key model.SessionKey, row model.Session, listed bool) {
	switch {
	case !listed:
		w.tracker.Remove(key)
	case !row.Refused:
		w.tracker.Observe(row, w.service.board.Facts(key).Transcript)
	}
}

// publish passes on rows whose figures have changed. The board has not, so nothing is saved and nobody is called.
func (w *Work) publish(keys []model.SessionKey) {
	s := w.service
	s.update(func(now time.Time) {
		var news feed.Change
		for _, key := range keys {
			if row, listed := s.Rows.oneLocked(key); listed {
				news.Rows = append(news.Rows, row)
			} else {
				s.Timeline.noteFiguresLocked(w.tracker.Complete(model.Session{Agent: key.Agent, ID: key.ID}), now)
			}
		}
		if limits := w.tracker.Limits(); !slices.Equal(limits, w.published) {
			w.published = limits
			s.Status.publishLocked()
		}
		s.feed.Publish(news)
		s.Timeline.changedLocked(news, now)
	})
}
