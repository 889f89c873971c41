package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/bridge/queue"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Messages takes operators' messages to sessions. Each goes into the queue, from where a
// hook or the typist takes it. Both note that on disk first, so none is delivered twice.
type Messages struct {
	service   *Service
	queue     *queue.Queue
	handovers *handovers
	typist    *typist
	// problem says which files of the queue could not be read.
	problem *model.Problem
}

// newMessages reads the queue under the service's lock, which nobody can be waiting for yet.
func newMessages(s *Service, folder home.Home) *Messages {
	opened, problem := queue.Open(filepath.Join(folder.Dir, "messages"))
	m := &Messages{service: s, queue: opened}
	m.handovers, m.typist = newHandovers(m), newTypist(m)
	if problem != nil {
		m.problem = &model.Problem{Kind: model.ProblemMessages, Text: problem.Error(), Since: s.clock()}
	}
	return m
}

// Of returns the messages that a session's agent is not known to have. It is never nil.
func (m *Messages) Of(prefix model.SessionKey) ([]model.Message, error) {
	row, err := m.service.Rows.find(prefix)
	if err != nil {
		return nil, err
	}
	messages := []model.Message{}
	err = m.service.try(func(time.Time) error {
		messages = append(messages, m.ofLocked(row)...)
		return nil
	})
	return messages, err
}

// Send queues a message, and types it at once if the session is at its prompt.
func (m *Messages) Send(ctx context.Context, prefix model.SessionKey, text string, by model.Operator) (model.Message, error) {
	text, err := checkMessage(text)
	if err != nil {
		return model.Message{}, err
	}
	s := m.service
	message := model.Message{ID: model.MessageID("m" + journal.MintID()), State: model.MessageQueued, Text: text, Operator: by, Sent: s.clock().Round(0)}
	row, owner, err := m.recipient(ctx, prefix, message)
	if err != nil {
		return model.Message{}, err
	}
	// After a crash, a session that the journal lacks would seem to have ended.
	s.update(func(time.Time) { s.saver.saveNow(row.Key()) })
	saved := s.journal.Written()
	if err := m.queue.Add(queue.Session{Key: row.Key(), Title: row.Title, Cwd: row.Cwd, Branch: row.Branch}, queue.Message{Message: message, To: owner}); err != nil {
		return model.Message{}, err
	}
	awaitWrite(saved)
	return m.deliver(row, message, by), nil
}

// Edit replaces a message's text.
func (m *Messages) Edit(prefix model.SessionKey, id model.MessageID, text string, by model.Operator) (model.Message, error) {
	text, err := checkMessage(text)
	if err != nil {
		return model.Message{}, err
	}
	row, err := m.service.Rows.find(prefix)
	if err != nil {
		return model.Message{}, err
	}
	edited, err := m.changeOne(row.Key(), id, func(list *queue.List) error { return list.Edit(id, text, by) })
	if err != nil {
		return model.Message{}, err
	}
	m.changed(row.Key())
	return m.latest(row, edited), nil
}

// Withdraw takes a message off its row.
func (m *Messages) Withdraw(prefix model.SessionKey, id model.MessageID) error {
	row, err := m.service.Rows.find(prefix)
	if err != nil {
		return err
	}
	defer m.changed(row.Key())
	return m.queue.Change(row.Key(), func(list *queue.List) error { return list.Withdraw(id) })
}

// Resend sends an unconfirmed or undelivered message again.
func (m *Messages) Resend(ctx context.Context, prefix model.SessionKey, id model.MessageID, by model.Operator) (model.Message, error) {
	row, owner, err := m.recipient(ctx, prefix, model.Message{})
	if err != nil {
		return model.Message{}, err
	}
	message, err := m.changeOne(row.Key(), id, func(list *queue.List) error { return list.Resend(id, owner, by) })
	if err != nil {
		return model.Message{}, err
	}
	return m.deliver(row, message, by), nil
}

func (m *Messages) changeOne(key model.SessionKey, id model.MessageID, edit func(*queue.List) error) (changed model.Message, err error) {
	err = m.queue.Change(key, func(list *queue.List) error {
		if err := edit(list); err != nil {
			return err
		}
		changed = list.Find(id).Message
		return nil
	})
	return changed, err
}

// checkMessage returns the text as it is kept. It may have to be typed, so it must be fit for that.
func checkMessage(text string) (string, error) {
	text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	if len(text) > queue.MaxTextBytes {
		return "", Refuse(bridgeclient.CodeTooLarge, "the message has %d bytes, and the limit is %d; put it in a file, and name that", len(text), queue.MaxTextBytes)
	}
	if err := pane.CheckText(text); err != nil {
		return "", Refuse(bridgeclient.CodeBadRequest, "the message %v", err)
	}
	return text, nil
}

// recipient returns the row and the process of a session that has some way to take this message.
func (m *Messages) recipient(ctx context.Context, prefix model.SessionKey, message model.Message) (row model.Session, owner model.Process, err error) {
	if row, err = m.service.Rows.Locate(ctx, prefix); err != nil {
		return row, owner, err
	}
	if row.Cannot.Send != "" {
		return row, owner, Refuse(bridgeclient.CodeConflict, "%s", row.Cannot.Send)
	}
	err = m.service.try(func(time.Time) error {
		ways := m.waysLocked(row)
		if owner = ways.owner; !ways.pane && !ways.fitsHook(queue.List{{Message: message, To: owner}}) {
			return Refuse(bridgeclient.CodeTooLarge, "%s", tooLongForHook)
		}
		return nil
	})
	return row, owner, err
}

// deliver types a queued message if it can, and returns what has become of it.
func (m *Messages) deliver(row model.Session, message model.Message, by model.Operator) model.Message {
	typed := m.typist.typeNext(row.Key(), by.Actor == model.ActorUser)
	m.changed(row.Key())
	if typed.Find(message.ID) != nil {
		message.State = model.MessageDelivered
		return message
	}
	return m.latest(row, message)
}

// latest returns a message that was in the queue a moment ago, as it stands now.
func (m *Messages) latest(row model.Session, message model.Message) model.Message {
	s := m.service
	s.update(func(time.Time) {
		if fresh, listed := s.board.Row(row.Key()); listed {
			row = fresh
		}
		messages := m.ofLocked(row)
		if _, alive := s.board.Owner(row.Key()); !alive {
			message.State, message.Reason = model.MessageUndelivered, "the session has ended"
		} else if at := slices.IndexFunc(messages, func(other model.Message) bool { return other.ID == message.ID }); at >= 0 {
			message = messages[at]
		} else {
			message.State, message.Reason = model.MessageDelivered, ""
		}
	})
	return message
}

// ofLocked returns a session's messages, each with what it waits for.
func (m *Messages) ofLocked(row model.Session) (messages []model.Message) {
	for _, stored := range m.queue.Of(row.Key()) {
		if stored.State == model.MessageQueued {
			stored.Reason = m.waitsForLocked(row, stored)
		}
		messages = append(messages, stored.Message)
	}
	return messages
}

func (m *Messages) waitsForLocked(row model.Session, message queue.Message) string {
	const noPane = "the session is in no tmux pane of its own"
	switch ways, atRest := m.waysLocked(row), m.isAtRestLocked(row); {
	case message.IsOnItsWay():
		return "it is being delivered"
	case row.State == model.StateQuarantined:
		return "it waits until the session is restored from quarantine"
	case !row.Alive:
		return "the session has ended"
	case !ways.reaches(queue.List{message}):
		return sentElsewhere
	case !ways.pane && ways.hook == nil:
		return "it can only be typed, and " + noPane
	case !ways.pane && !ways.fitsHook(queue.List{message}):
		return tooLongForHook
	case !ways.pane && atRest:
		return "it waits for the end of the next turn, since " + noPane + " to type it in"
	case atRest:
		return cmp.Or(m.typist.obstacleLocked(row.Key()), "it is about to be typed")
	default:
		return "it waits for the turn to end"
	}
}

// completeLocked adds a row's messages, and why it takes none.
func (m *Messages) completeLocked(row model.Session) model.Session {
	row.Cannot.Send = m.cannotSendLocked(row)
	row.Queued = m.ofLocked(row)
	for i, message := range row.Queued {
		row.Queued[i] = queue.Start(message)
	}
	return row
}

// changed follows a change to a session's queue.
func (m *Messages) changed(key model.SessionKey) {
	m.service.update(func(now time.Time) { m.changedLocked(key, now) })
}

func (m *Messages) changedLocked(key model.SessionKey, now time.Time) {
	m.followLocked(key, now)
	m.service.Rows.publishLocked(key)
}

// followLocked takes what has become of a session or its queue.
func (m *Messages) followLocked(key model.SessionKey, now time.Time) {
	if _, alive := m.service.board.Owner(key); alive {
		m.typist.followLocked(key, now)
		return
	}
	if m.typist.isBusyLocked(key) {
		return // what it types may be what ended the session, and it calls again
	}
	m.typist.forgetLocked(key)
	m.handovers.forgetLocked(key)
	if len(m.queue.Of(key)) > 0 {
		m.service.jobs.Go(func() {
			err := m.queue.Remove(key, m.moveToHistory)
			if m.countFailure(key, err); err == nil {
				m.changed(key)
			}
		})
	}
}

// followAllLocked takes up the queue of the last bridge, whose sessions may have ended since.
func (m *Messages) followAllLocked(now time.Time) {
	for _, key := range m.queue.Sessions() {
		m.followLocked(key, now)
	}
}

// concludedLocked follows the end of a delivery.
func (m *Messages) concludedLocked(key model.SessionKey, now time.Time) {
	m.changedLocked(key, now)
	m.service.jobs.Go(func() { m.countFailure(key, m.queue.Save(key)) })
}

func (m *Messages) countFailure(key model.SessionKey, err error) {
	if err != nil && !errors.Is(err, ErrClosed) {
		m.service.drops.Count(health.Journal, fmt.Sprintf("the messages of session %s: %v", key.ID, err))
	}
}

// moveToHistory records the messages of a session that has ended. If it fails they stay in the queue, for the next bridge.
func (m *Messages) moveToHistory(session queue.Session, messages queue.List) error {
	s := m.service
	row := model.Session{Agent: session.Key.Agent, ID: session.Key.ID, Title: session.Title, Cwd: session.Cwd, Branch: session.Branch}
	err := s.try(func(now time.Time) error {
		for _, message := range messages {
			s.Steering.logLocked(row, model.Ending{Outcome: model.Undelivered, Reason: whyUndelivered(message)}.By(message.Operator), message.Text, now)
		}
		return nil
	})
	if err != nil {
		return err
	}
	<-s.journal.Written()
	if slices.ContainsFunc(s.journal.Problems(), func(p model.Problem) bool { return p.Kind == model.ProblemJournalFailing }) {
		return errors.New("the journal is failing, so they stay in the queue")
	}
	return nil
}

func whyUndelivered(message queue.Message) string {
	switch {
	case message.IsWaiting():
		return "the session ended before the message could be delivered"
	case message.IsOnItsWay():
		return "the session ended as the message was being delivered"
	default:
		return message.Reason
	}
}
