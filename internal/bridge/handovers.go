package bridge

import (
	"context"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/bridge/queue"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// receiptWait is how long a hook has to confirm that it printed its messages.
const receiptWait = 3 * time.Second

// handovers gives queued messages to the hooks that end turns. The service's lock guards it.
type handovers struct {
	messages *Messages
	// open are those with no receipt yet, by their hook's token.
	open map[string]*Handover
	// continued counts how often in a row a session's turn has been made to go on, by any hook.
	// A turn that began under an earlier bridge has no count.
	continued map[model.SessionKey]int
}

func newHandovers(m *Messages) *handovers {
	return &handovers{messages: m, open: map[string]*Handover{}, continued: map[model.SessionKey]int{}}
}

// Handover is one hook's chance to take a session's messages. Until it has
// ended, the turn counts as going on. [Handover.Take] must be called.
type Handover struct {
	*handovers
	token string
	hook  model.Process
	ways  ways
	// done is the end of the turn, which is applied if the agent turns out to have no message.
	done model.Event
	// overtaken says that a later turn has ended since.
	overtaken bool
	// taken and expiry are set once the hook may have the messages.
	taken  queue.List
	expiry *time.Timer
}

// countLocked notes the end of a turn, if the report is of one.
func (hs *handovers) countLocked(report bridgeclient.Report) {
	key := report.Event.Session
	if report.Continuation == nil {
		return
	}
	if count, known := hs.continued[key]; !report.Continuation.Again {
		hs.continued[key] = 0
	} else if known {
		hs.continued[key] = count + 1
	}
	for _, h := range hs.open {
		h.overtaken = h.overtaken || (h.done.Session == key && report.Event.At.After(h.done.At))
	}
}

func (hs *handovers) forgetLocked(key model.SessionKey) { delete(hs.continued, key) }

// beginLocked comes before the event of a report that is in time. It returns nil unless its hook is to take messages.
func (hs *handovers) beginLocked(hook model.Process, p *identity.Process, report bridgeclient.Report) *Handover {
	s, event, offer := hs.messages.service, report.Event, report.Continuation
	waiting := hs.messages.queue.Of(event.Session)
	if offer == nil || len(waiting) == 0 || event.Subagent.ID != "" || s.owners.IsBeside(p, event.Session) {
		return nil
	}
	count, known := hs.continued[event.Session]
	if offer.Again && offer.Limit > 0 && (!known || count+1 >= offer.Limit) {
		return nil // the agent would drop the text
	}
	row, listed := s.board.Row(event.Session)
	row.Hookless = false // this may be the first hook that is heard
	h := &Handover{handovers: hs, token: tokenOf(hook, report.Nonce), hook: hook, ways: s.Messages.waysLocked(row), done: event}
	if !listed || row.State == model.StateQuarantined || hs.open[h.token] != nil || len(waiting.Next(h.ways.fitsHook)) == 0 {
		return nil
	}
	hs.open[h.token] = h
	return h
}

// applyLocked stands in for the end of the turn. It closes what the turn had
// open, and keeps the row at work, so that nobody is told that it has finished.
func (h *Handover) applyLocked(now time.Time) {
	board, paused := h.messages.service.board, h.done
	paused.Background = true
	board.Apply(paused, now)
	board.Apply(model.Event{Kind: model.EventPrompt, Session: h.done.Session, At: h.done.At, Injected: true}, now)
}

// Take notes on disk that the hook has the messages, and then returns them. The hook is gone once ctx has ended.
func (h *Handover) Take(ctx context.Context) bridgeclient.Handover {
	m, key := h.messages, h.done.Session
	taken, err := m.queue.Take(key, h.token, h.ways.fitsHook)
	m.countFailure(key, err)
	if len(taken) > 0 && ctx.Err() == nil && proc.Alive(h.hook) && h.awaitReceipt(taken) {
		return bridgeclient.Handover{Text: agent.Attributed(taken.Text(), taken[0].Actor)}
	}
	m.queue.PutBack(key, h.token)
	m.service.update(h.endTurnLocked)
	m.countFailure(key, m.queue.Save(key))
	m.changed(key)
	return bridgeclient.Handover{}
}

// awaitReceipt starts the wait, unless something during the sync has called the handover off.
func (h *Handover) awaitReceipt(taken queue.List) (goesAhead bool) {
	s := h.messages.service
	s.update(func(time.Time) {
		row, _ := s.board.Row(h.done.Session)
		if goesAhead = h.open[h.token] == h && row.Alive && row.State != model.StateQuarantined; goesAhead {
			h.taken, h.expiry = taken, time.AfterFunc(receiptWait, h.expire)
		}
	})
	return goesAhead
}

func (h *Handover) expire() {
	m, key := h.messages, h.done.Session
	m.service.spool.Drain()
	m.service.update(func(now time.Time) {
		if h.open[h.token] != h {
			return
		}
		h.endTurnLocked(now)
		m.queue.Fail(key, h.token, model.MessageUnconfirmed, "the agent's hook took the message, and did not confirm that it passed it on")
		m.concludedLocked(key, now)
	})
}

// endTurnLocked lets the turn end after all. The board ignores that if the agent has done something since.
func (h *Handover) endTurnLocked(now time.Time) {
	if h.closeLocked() && !h.overtaken {
		h.messages.service.board.Apply(h.done, now)
	}
}

// closeLocked reports whether the handover was still open.
func (h *Handover) closeLocked() bool {
	if h.expiry != nil {
		h.expiry.Stop()
	}
	wasOpen := h.open[h.token] == h
	delete(h.open, h.token)
	return wasOpen
}

// gaveUpLocked takes the word of a hook that stopped waiting for its reply, and so printed nothing.
func (hs *handovers) gaveUpLocked(token string, now time.Time) {
	if h := hs.open[token]; h != nil {
		h.endTurnLocked(now)
		hs.messages.queue.PutBack(h.done.Session, token)
		hs.messages.concludedLocked(h.done.Session, now)
	}
}

// Confirm takes a hook's receipt. It does not wait for the disk, since the agent waits for the hook.
func (m *Messages) Confirm(caller identity.Caller, receipt bridgeclient.MessageReceipt) error {
	if caller.Err != nil {
		return caller.Err
	}
	return m.handovers.confirm(caller.Self().Process, receipt)
}

func (hs *handovers) confirm(hook model.Process, receipt bridgeclient.MessageReceipt) error {
	m, key, token := hs.messages, receipt.Session, tokenOf(hook, receipt.Nonce)
	return m.service.try(func(now time.Time) error {
		if h := hs.open[token]; h != nil && h.taken != nil && h.done.Session == key {
			h.closeLocked()
			h.notePromptLocked(now)
		}
		if slices.ContainsFunc(m.queue.Of(key), func(stored queue.Message) bool { return stored.Delivery == token }) {
			m.queue.Confirm(key, token)
			m.concludedLocked(key, now)
		}
		return nil
	})
}

// notePromptLocked has the row and the conversation show the messages, as they would a prompt.
func (h *Handover) notePromptLocked(now time.Time) {
	s := h.messages.service
	if _, alive := s.board.Owner(h.done.Session); !alive {
		return
	}
	prompt := model.Event{Kind: model.EventPrompt, Session: h.done.Session, At: now, Injected: h.taken[0].Actor != model.ActorUser}
	if !prompt.Injected {
		prompt.Text = agent.Clip(h.taken.Text())
	}
	s.Work.tracker.Hear(prompt)
	s.board.Observe(model.Event{Kind: model.EventInfo, Session: prompt.Session, At: now, Facts: model.Facts{LastPrompt: prompt.Text}}, now)
}
