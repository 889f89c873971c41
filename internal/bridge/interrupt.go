package bridge

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

// interruptLag is how long an agent gets to stop, and to say that it has.
const interruptLag = 5 * time.Second

// interrupt is one try at ending a turn.
type interrupt struct {
	// turn is when the turn before it ended.
	turn time.Time
	// pressed is zero while the keys are on their way.
	pressed time.Time
}

func (st *Steering) whyNoInterruptLocked(row model.Session, p *identity.Process) string {
	switch _, able := agents.Ability[agent.Interrupter](row.Agent); {
	case st.proxies[p.Process] != nil:
		return ""
	case p.SpeaksACP:
		return proxyIsAway
	case !able:
		return fmt.Sprintf("There is no telling which key interrupts %s", row.Agent)
	case p.Headless || p.Traits.Headless:
		return "It runs with no terminal to press a key in"
	case row.Pane == nil || row.Pane.Source != model.SourceTerminal:
		return "An interrupt needs a tmux pane that is verified as the agent's own terminal"
	case st.servers.hostsOthers(p.Process, row.Key()):
		return "Its process hosts other sessions too, and nothing tells which of them its pane shows"
	default:
		return ""
	}
}

// Interrupt ends a session's turn by the keys that a person would press, or through its ACP proxy, and keeps the session.
func (st *Steering) Interrupt(ctx context.Context, key model.SessionKey, by model.Operator) error {
	s := st.service
	row, err := s.Rows.Locate(ctx, key)
	if err != nil {
		return err
	}
	key = row.Key()
	attempt, earlier, err := st.beginInterrupt(row)
	if err != nil {
		return err
	}
	pressed, err := st.sendInterrupt(ctx, key, by.Actor)
	s.update(func(now time.Time) {
		switch attempt.pressed = now; {
		case pressed == 0 && earlier == nil:
			delete(st.interrupts, key)
		case pressed == 0:
			*attempt = *earlier
		case err == nil:
			id := st.logLocked(row, model.Ending{Outcome: model.Interrupted}.By(by), "", now)
			s.jobs.Go(func() { st.correctIfUnheeded(key, attempt.turn, id) })
		}
	})
	if err != nil && pressed > 0 {
		return Refuse(bridgeclient.CodeConflict, "only the first key was pressed: %v", err)
	}
	if err != nil {
		return asConflict(err)
	}
	<-s.journal.Written()
	return nil
}

// beginInterrupt lets only one interrupt through for a turn, unless the agent shows that it works on.
// Once it has stopped, the same keys can open a menu that rewinds its conversation.
func (st *Steering) beginInterrupt(row model.Session) (attempt, earlier *interrupt, err error) {
	s, key := st.service, row.Key()
	listing, _ := s.followers.observer.Listing(s.ownerOf(key))
	err = s.try(func(now time.Time) error {
		turn, err := s.board.Working(key)
		if err != nil {
			return err
		}
		if row.Cannot.Interrupt != "" {
			return refuseFor("interrupt", row.Cannot.Interrupt)
		}
		earlier = st.interrupts[key]
		if earlier != nil && (earlier.pressed.IsZero() || earlier.turn.Equal(turn)) {
			due := earlier.pressed.Add(interruptLag)
			worksOn := listing.Status == model.StatusBusy || row.Heard.After(due)
			if earlier.pressed.IsZero() || now.Before(due) || !worksOn {
				return Refuse(bridgeclient.CodeConflict, "this turn has been interrupted already, and the agent has not said that it works on; look at its pane")
			}
		}
		attempt = &interrupt{turn: turn}
		st.interrupts[key] = attempt
		return nil
	})
	return attempt, earlier, err
}

// checkWorking asks the agent's registry too, since that knows of dialogs that fire no hook.
func (st *Steering) checkWorking(key model.SessionKey) error {
	s := st.service
	s.spool.Drain()
	listing, listed := s.followers.observer.Listing(s.ownerOf(key))
	if listed && (listing.Session != key || listing.Status != "" && listing.Status != model.StatusBusy) {
		status := listing.Status
		if listing.Session != key {
			status = ""
		}
		return Refuse(bridgeclient.CodeConflict, "the session is not working: the agent says that it is %s", cmp.Or(status, "elsewhere"))
	}
	return s.try(func(time.Time) error {
		_, err := s.board.Working(key)
		return cmp.Or(err, st.checkKeysLocked(key))
	})
}

// correctIfUnheeded keeps history from saying that a turn stopped, when only a key is known to have been pressed.
func (st *Steering) correctIfUnheeded(key model.SessionKey, turn time.Time, id model.RequestID) {
	s := st.service
	select {
	case <-time.After(interruptLag):
	case <-s.done:
		return
	}
	var unheeded bool
	s.update(func(time.Time) {
		current, _ := s.board.Working(key)
		_, alive := s.board.Owner(key)
		unheeded = alive && current.Equal(turn)
	})
	if !unheeded {
		return
	}
	if err := s.Requests.history.correct(model.Correction{Request: id, Text: "the agent did not say that its turn had stopped"}); err != nil {
		s.drops.Count(health.Journal, "a correction was not recorded: "+err.Error())
	}
}

// refuseFor returns the error for one of the reasons of [model.Cannot].
func refuseFor(verb, reason string) error {
	return Refuse(bridgeclient.CodeConflict, "cannot %s the session. %s", verb, reason)
}
