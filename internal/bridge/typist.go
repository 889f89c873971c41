package bridge

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/bridge/queue"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/model"
)

const (
	// promptDelay lets an agent get from its last hook back to its input line. It is also the first wait after an obstacle.
	promptDelay = 300 * time.Millisecond
	// maxRetryDelay bounds the wait after an obstacle whose end nothing reports, such as copy mode.
	maxRetryDelay = 5 * time.Second
	// turnStartWait is how long what was typed may take to begin a turn. A command begins none.
	turnStartWait = 3 * time.Second
	// keyPause is how long after a key in the pane the person may still be writing there.
	keyPause      = 10 * time.Second
	typingTimeout = 10 * time.Second
)

var (
	errPersonTypes   = errors.New("someone is typing in the pane")
	errSentElsewhere = errors.New("an earlier message waits for another process")
	errLeftInLine    = errors.New("an undelivered message may still be in the input line; clear that, and then withdraw it or send it again")
)

// typist types queued messages at the prompts of sessions that are at rest.
type typist struct {
	messages *Messages
	// The service's lock guards sessions and what is in it.
	sessions map[model.SessionKey]*typing
}

// typing is how the typist stands with one session.
type typing struct {
	busy  bool
	alarm *alarm
	// typed is when text was last submitted, until the turn that it begins is seen.
	typed time.Time
	// obstacle is why the last attempt typed nothing, and delay how long to wait before the next.
	obstacle string
	delay    time.Duration
}

func newTypist(m *Messages) *typist {
	return &typist{messages: m, sessions: map[model.SessionKey]*typing{}}
}

func (t *typist) stateLocked(key model.SessionKey) *typing {
	if s := t.messages.service; t.sessions[key] == nil {
		t.sessions[key] = &typing{alarm: newAlarm(s.update, func(time.Time) {
			s.jobs.Go(func() {
				t.typeNext(key, false)
				t.messages.changed(key)
			})
		})}
	}
	return t.sessions[key]
}

// followLocked sets a time to type, if a session has a message that waits only for that.
func (t *typist) followLocked(key model.SessionKey, now time.Time) {
	if t.sessions[key] == nil && len(t.messages.queue.Of(key)) == 0 {
		return
	}
	s, state := t.messages.service, t.stateLocked(key)
	if row, _ := s.board.Row(key); !t.messages.isAtRestLocked(row) {
		state.typed, state.obstacle, state.delay = time.Time{}, "", 0
	} else if !state.busy && t.hasWorkLocked(key) {
		state.alarm.set(now.Add(max(promptDelay, state.delay, state.typed.Add(turnStartWait).Sub(now))), now)
	}
}

func (t *typist) isBusyLocked(key model.SessionKey) bool {
	return t.sessions[key] != nil && t.sessions[key].busy
}

func (t *typist) forgetLocked(key model.SessionKey) {
	if state := t.sessions[key]; state != nil {
		state.alarm.stop()
		delete(t.sessions, key)
	}
}

func (t *typist) obstacleLocked(key model.SessionKey) string {
	if state := t.sessions[key]; state != nil && state.obstacle != "" {
		return "it cannot be typed yet: " + state.obstacle
	}
	return ""
}

func (t *typist) hasWorkLocked(key model.SessionKey) bool {
	s := t.messages.service
	row, listed := s.board.Row(key)
	return listed && t.messages.isAtRestLocked(row) && t.messages.waysLocked(row).pane && slices.ContainsFunc(t.messages.queue.Of(key), queue.Message.IsWaiting)
}

// typeNext types a session's oldest messages, if it is at its prompt, and returns those that it
// has submitted. askedNow says that the user waits for this. [Messages.changed] must follow.
func (t *typist) typeNext(key model.SessionKey, askedNow bool) (submitted queue.List) {
	s := t.messages.service
	var state *typing
	var found ways
	s.update(func(now time.Time) {
		if !t.hasWorkLocked(key) {
			return
		}
		if last := t.stateLocked(key); !last.busy && now.Sub(last.typed) >= turnStartWait {
			row, _ := s.board.Row(key)
			// The turn can begin before Enter is known to be pressed, so typed is set beforehand.
			state, found, last.busy, last.typed = last, t.messages.waysLocked(row), true, now
		}
	})
	if state == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), typingTimeout)
	defer cancel()
	obstacle := t.checkPane(ctx, key, found, askedNow)
	if obstacle == nil {
		submitted, obstacle = t.submit(ctx, key, found)
	}
	s.update(func(now time.Time) {
		switch state.busy, state.obstacle = false, ""; {
		case obstacle != nil:
			state.typed, state.obstacle, state.delay = time.Time{}, obstacle.Error(), min(max(2*state.delay, promptDelay), maxRetryDelay)
		case !state.typed.IsZero():
			state.typed, state.delay = now, 0
		}
	})
	return submitted
}

// checkPane finds most obstacles before anything is written to disk.
func (t *typist) checkPane(ctx context.Context, key model.SessionKey, w ways, askedNow bool) error {
	s := t.messages.service
	if w.shared && len(t.messages.queue.Of(key).Next(w.reaches)) == 0 {
		return errSentElsewhere
	}
	// Enter would submit that one too, while its row says that it never went.
	if slices.ContainsFunc(t.messages.queue.Of(key), func(m queue.Message) bool { return m.State == model.MessageUndelivered }) {
		return errLeftInLine
	}
	if err := t.checkInputLine(key, w.owner); err != nil {
		return err
	}
	// A paste would join what they have written, and Enter would submit both.
	if !askedNow {
		if presence := s.followers.panes.Presence(ctx, key); !presence.Until.IsZero() && time.Since(presence.LastKey) < keyPause {
			return errPersonTypes
		}
	}
	return s.followers.panes.CheckInput(ctx, key)
}

// checkInputLine also accepts a session that has had no turn yet, if its agent's registry says that it is idle.
func (t *typist) checkInputLine(key model.SessionKey, owner model.Process) error {
	s := t.messages.service
	listedIdle, err := s.Panes.checkListedAtRest(key)
	if err != nil {
		return err
	}
	s.spool.Drain()
	return s.try(func(time.Time) error {
		if now, _ := s.board.Owner(key); now.Process != owner {
			return errors.New("the session has left its process")
		}
		if err := s.Steering.checkKeysLocked(key); err != nil {
			return err
		}
		if row, _ := s.board.Row(key); listedIdle && row.State == model.StateIdle {
			return nil
		}
		return s.board.AtPrompt(key)
	})
}

// submit returns an error only if nothing was typed, and the messages wait on.
func (t *typist) submit(ctx context.Context, key model.SessionKey, w ways) (submitted queue.List, _ error) {
	m, delivery := t.messages, journal.MintID()
	taken, err := m.queue.Take(key, delivery, w.reaches)
	if len(taken) == 0 {
		return nil, err
	}
	defer func() { m.countFailure(key, m.queue.Save(key)) }()
	text := taken.Text()
	if sender := taken[0].Actor; sender != model.ActorUser {
		text = agent.Attributed(text, sender) // or it could lift a quarantine, or run as a command
	}
	err = m.service.followers.panes.Paste(ctx, key, text, func() error { return t.checkInputLine(key, w.owner) })
	switch {
	case err == nil:
		m.queue.Confirm(key, delivery)
		return taken, nil
	case errors.Is(err, pane.ErrNotSubmitted):
		m.queue.Fail(key, delivery, model.MessageUndelivered, err.Error())
		return nil, nil
	default:
		m.queue.PutBack(key, delivery)
		return nil, err
	}
}
