package bridge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/queue"
	"github.com/agenttui/agenttui/model"
)

const (
	tooLongForHook = "the message is too long for the agent's hook, and the session is in no tmux pane of its own to type it in"
	sentElsewhere  = "the session is also open in a second process, and the message was sent to the other one"
)

// ways are those by which a session can take a message.
type ways struct {
	// hook is nil unless the session's hooks can continue a turn.
	hook agent.Continuer
	// pane says that the agent has a pane's terminal, and that this session is the one there.
	pane bool
	// owner is the process that both lead to. shared says that another has the session open too.
	owner  model.Process
	shared bool
}

func (m *Messages) waysLocked(row model.Session) ways {
	s := m.service
	owner, _ := s.board.Owner(row.Key())
	p := s.owners.Lookup(owner.Process)
	noKeys := s.Steering.checkKeysLocked(row.Key())
	if _, known := agents.Lookup(row.Agent); !known || p == nil || errors.Is(noKeys, errBeingEnded) {
		return ways{}
	}
	found := ways{pane: noKeys == nil && row.Pane != nil && row.Pane.Source == model.SourceTerminal && !p.Headless && !p.Traits.Headless}
	found.owner, found.shared = owner.Process, s.owners.IsShared(row.Key())
	if onlyProxied := p.Headless && !p.Hooked; !row.Hookless && !onlyProxied {
		found.hook, _ = agents.Ability[agent.Continuer](row.Agent)
	}
	return found
}

// reaches reports whether these messages would go where they were sent. Any agent's process
// can say that it has resumed a session, which must not bring it what was meant for another.
func (w ways) reaches(messages queue.List) bool {
	return !w.shared || !slices.ContainsFunc(messages, func(m queue.Message) bool { return m.To != w.owner })
}

// fitsHook reports whether a hook should take these messages. The model would
// get a command as mere text, so that is left to be typed where it can be.
func (w ways) fitsHook(messages queue.List) bool {
	if w.hook == nil || !w.reaches(messages) || (w.pane && messages[0].IsCommand()) {
		return false
	}
	_, whole := w.hook.ContinueWith(agent.Attributed(messages.Text(), messages[0].Actor))
	return whole
}

// cannotSendLocked returns why a session takes no message, or "" if it does.
func (m *Messages) cannotSendLocked(row model.Session) string {
	s := m.service
	_, known := agents.Lookup(row.Agent)
	_, continues := agents.Ability[agent.Continuer](row.Agent)
	owner, _ := s.board.Owner(row.Key())
	p := s.owners.Lookup(owner.Process)
	switch ways, noKeys := m.waysLocked(row), s.Steering.checkKeysLocked(row.Key()); {
	case row.Refused:
		return "this is a refused report, not a session"
	case !row.Alive:
		return "the session's process has ended"
	case row.State == model.StateQuarantined:
		return "the session is in quarantine; restore it first"
	case p != nil && p.SpeaksACP:
		return "an ACP session takes a message only in its editor"
	case !known:
		return fmt.Sprintf("agenttui knows no way to give %s a message", row.Agent)
	case ways.pane || ways.hook != nil:
		return ""
	case noKeys != nil:
		return noKeys.Error()
	case !continues:
		return fmt.Sprintf("%s takes a message only in a tmux pane of its own, and the session is in none", row.Agent)
	default:
		return "no hook of the session reports to agenttui, and it is in no tmux pane of its own"
	}
}

// isAtRestLocked reports whether a session is between turns, or has yet to begin its first.
func (m *Messages) isAtRestLocked(row model.Session) bool {
	return row.State == model.StateIdle || m.service.board.AtPrompt(row.Key()) == nil
}
