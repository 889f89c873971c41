package bridge

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

// maxUnsentOrders is how many interrupts may wait to be written to one proxy, as when all its rows are marked.
const maxUnsentOrders = 64

const proxyIsAway = "Its ACP proxy is not listening; stop it in its editor"

// proxyOrders carries interrupts to the proxy of an agent that has no pane to press a key in.
type proxyOrders chan bridgeclient.InterruptOrder

// Connect makes the caller the way to interrupt the sessions of its child, until disconnect is called.
func (st *Steering) Connect(caller identity.Caller, child int) (orders <-chan bridgeclient.InterruptOrder, disconnect func(), err error) {
	s := st.service
	if caller.Err != nil {
		return nil, nil, caller.Err
	}
	described, err := s.recognizer.Child(caller.Self().Process, child)
	if err != nil {
		return nil, nil, err
	}
	connected := make(proxyOrders, maxUnsentOrders)
	err = s.try(func(now time.Time) error {
		s.owners.AdoptChild(described, caller.Self().Process).MarkACP()
		st.proxies[described.Process] = connected
		st.republishLocked(described.Process, now)
		return nil
	})
	return connected, func() {
		s.update(func(now time.Time) {
			if st.proxies[described.Process] == connected {
				delete(st.proxies, described.Process)
				st.republishLocked(described.Process, now)
			}
		})
	}, err
}

// republishLocked passes a process's rows on again, since what they can take has changed.
func (st *Steering) republishLocked(process model.Process, now time.Time) {
	s := st.service
	var rows []model.Session
	for _, row := range s.board.Rows() {
		if row.PID == process.PID {
			rows = append(rows, row)
			s.Rows.publishLocked(row.Key())
		}
	}
	st.followServersLocked(feed.Change{Rows: rows}, now) // a restored process may not have been known to host several
}

// sendInterrupt ends a turn by its proxy or else by its keys, and returns how many of those steps were taken.
func (st *Steering) sendInterrupt(ctx context.Context, key model.SessionKey, by model.Actor) (sent int, err error) {
	s, owner := st.service, st.service.ownerOf(key)
	var orders proxyOrders
	var speaksACP bool // then its pane, if it has one, is its editor's
	s.update(func(time.Time) {
		p := s.owners.Lookup(owner)
		orders, speaksACP = st.proxies[owner], p != nil && p.SpeaksACP
	})
	if interrupter, hasKeys := agents.Ability[agent.Interrupter](key.Agent); hasKeys && !speaksACP {
		return s.followers.panes.Press(ctx, key, interrupter.InterruptKeys(), func() error { return st.checkWorking(key) })
	}
	select {
	case orders <- bridgeclient.InterruptOrder{Session: identity.ACPSessionID(owner, key), Actor: by}:
		return 1, nil
	default:
		return 0, refuseFor("interrupt", proxyIsAway)
	}
}
