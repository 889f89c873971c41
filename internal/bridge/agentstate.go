package bridge

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

func (b *bridge) serveAgentState(w http.ResponseWriter, r *http.Request) error {
	var state bridgeclient.AgentState
	payload, err := readJSON(b, w, r, model.MaxReportBytes, &state)
	if err != nil {
		return err
	}
	if err := checkState(state); err != nil {
		return err
	}
	event := b.enrich(stateEvent(state, payload))
	sender, err := senderOf(r, state.PID)
	if err != nil {
		return err
	}
	ancestry := ancestryOf(sender.PID)
	asker := askerOf(state.PID)

	err = b.try(func(now time.Time) error {
		p, key, err := b.sessionOfLocked(state.AgentID, ancestry, now)
		if err != nil {
			return err
		}
		event.Session, p.reportsTurns = key, true
		if asker.PID == p.process.PID {
			asker = model.Process{}
		}
		defer b.trackLocked(p, key, trace{})
		return b.takeStateLocked(p, state, event, asker, now)
	})
	if errors.As(err, new(*notOwnError)) {
		b.refuse(stateRefusal(r, state, event, payload), err)
	}
	return noContent(w, err)
}

// senderOf returns the process that must belong to the session: the peer, or
// over TCP, where there is none, the pid that the report gives.
func senderOf(r *http.Request, claimed int) (model.Process, error) {
	if isTCP(r) {
		return model.Process{PID: claimed}, nil
	}
	peer, err := peerOf(r)
	return peer.Process, err
}

func ancestryOf(pid int) []model.Process {
	var ancestry []model.Process
	for info := range proc.Ancestry(pid) {
		ancestry = append(ancestry, info.Process)
	}
	return ancestry
}

// askerOf identifies a pid. One that is dead already gets a start time that matches nothing.
func askerOf(pid int) model.Process {
	if info, err := proc.Read(pid); err == nil {
		return info.Process
	}
	return model.Process{PID: max(pid, 0)}
}

// sessionOfLocked finds the session that an agent_id names, among those of the sender's ancestors.
func (b *bridge) sessionOfLocked(id model.SessionID, ancestry []model.Process, now time.Time) (*agentProcess, model.SessionKey, error) {
	for _, process := range ancestry {
		p := b.processes[process]
		if p == nil || id == "" {
			continue
		}
		key := model.SessionKey{Agent: p.current.Agent, ID: id}
		if id == p.alias {
			key = p.current
		}
		if owner, alive := b.board.Owner(key); alive && owner.Process == process {
			return p, key, nil
		}
		if _, ended := p.retired[key]; ended {
			return nil, model.SessionKey{}, errStale
		}
		// Its row was purged, or gave way to an agent beneath it.
		if id == p.alias {
			return p, key, b.launchLocked(p, key, !p.provisional, now)
		}
	}
	if model.IsEnvelope(string(id)) {
		return nil, model.SessionKey{}, notOwn("agent_id holds JSON, not the value of AGENTTUI_SESSION")
	}
	return nil, model.SessionKey{}, notOwn("agent_id %q is not a session that the sender runs under; start the program with `agenttui run`", model.Line(string(id[:min(len(id), 64)])))
}

func stateToken(session model.SessionID, requestID string) string {
	return digestOf([]byte(model.RouteAgentState), []byte(session), []byte(requestID))
}

func (b *bridge) takeStateLocked(p *agentProcess, state bridgeclient.AgentState, event model.Event, asker model.Process, now time.Time) error {
	token := stateToken(state.AgentID, state.RequestID)
	ticket, err := b.journal.Ticket(token)
	if err != nil {
		return err
	}
	if event.Kind != model.EventAsk {
		if event.Kind == model.EventWorking && ticket.Request != "" {
			// This fails only for an orphan, which is the reaper's to end.
			_ = b.board.Conclude(event.Session, ticket.Request, model.Receipt{Outcome: model.AnsweredElsewhere}, now)
		}
		b.board.Apply(event, now)
		if event.Kind == model.EventEnd {
			b.retireLocked(p, event.Session, true, now)
		}
		return nil
	}

	// A resumed session may count its requests from the start again, and is told so before it polls for an old verdict.
	digest := digestOf(nameOf(p.process), []byte(state.Tool), []byte(state.PromptB64), []byte(state.Cwd))
	if ticket.Request != "" {
		if ticket.Digest != digest {
			return failure(bridgeclient.CodeConflict, "request_id %q was used before, with other content or by an earlier process", state.RequestID)
		}
		return nil
	}
	if _, err := b.askLocked(event, model.Sender{Token: token, Route: model.RouteAgentState, Asker: asker}, digest, "", now); err != nil {
		return err
	}
	if asker.PID != 0 {
		b.watchExitLocked(asker)
	}
	return nil
}

func stateRefusal(r *http.Request, state bridgeclient.AgentState, event model.Event, payload []byte) model.Refusal {
	refusal := model.Refusal{
		Claimed: model.SessionKey{ID: state.AgentID},
		Sender:  model.Owner{Program: "unknown, over TCP"},
		Cwd:     state.Cwd,
		Payload: payload,
	}
	if named := (model.SessionKey{Agent: model.Agent(state.Framework)}); checkKey(named) == nil {
		refusal.Claimed.Agent = named.Agent
	}
	if peer, err := peerOf(r); err == nil {
		refusal.Sender = model.Owner{Process: peer.Process, Program: programName(peer)}
		refusal.Cwd = cmp.Or(state.Cwd, proc.Cwd(peer.PID))
	}
	if event.Ask != nil {
		refusal.Content, refusal.Payload = &event.Ask.Content, event.Ask.Payload
	}
	return refusal
}

// serveVerdict waits for a request to end. A poll that drops ends nothing, since it may be made again.
func (b *bridge) serveVerdict(w http.ResponseWriter, r *http.Request) error {
	session, requestID := model.SessionID(r.PathValue("session")), r.PathValue("request")
	ticket, err := b.journal.Ticket(stateToken(session, requestID))
	if err != nil {
		return err
	}
	if ticket.Request == "" {
		return failure(bridgeclient.CodeNotFound, "session %q has made no request %q", session, requestID)
	}
	// Anyone with the secret may read a verdict, but only the session's own read delivers it.
	peer, _ := peerOf(r)
	ancestry := ancestryOf(peer.PID)
	isSender := isTCP(r)
	var h *hold
	if err := b.try(func(time.Time) (err error) {
		isSender = isSender || slices.ContainsFunc(ancestry, func(process model.Process) bool {
			p := b.processes[process]
			return p != nil && (p.alias == session || p.current.ID == session)
		})
		h, err = b.holdLocked(ticket.Request)
		return err
	}); err != nil {
		return err
	}
	select {
	case <-h.ended:
	case <-r.Context().Done():
		return errClosed
	}

	verdict := bridgeclient.Verdict{Outcome: h.ending.Outcome, Actor: h.ending.Actor, Reason: h.ending.Reason}
	if err := respond(w, verdict, nil); err != nil {
		return err
	}
	if verdict.Outcome.IsDecision() && isSender && http.NewResponseController(w).Flush() == nil {
		_, _ = b.conclude(ticket.Request, model.Receipt{Delivered: true}) // the verdict is out, whatever comes of this
	}
	return nil
}
