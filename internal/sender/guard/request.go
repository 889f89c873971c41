package guard

import (
	"time"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

// hostFailure answers what only the host could have, such as a call to one of its hooks.
const hostFailure = "request failed: transport closed"

// request is something that the CLI has asked of its host. One goroutine
// handles it, so the first answer to reach that goroutine is the only one.
type request struct {
	stream.Request
	// offer is nil unless the request is for a permission.
	offer    *uplink.Request
	answers  chan hostAnswer
	canceled chan struct{}
	// closedToHost is closed once it is too late for the host to answer.
	closedToHost chan struct{}
}

type hostAnswer struct {
	act model.HostAct
	// first is told whether the answer goes on to the CLI.
	first chan<- bool
}

func (s *session) cliAsks(asked stream.Request, line []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open[asked.ID] != nil {
		return
	}
	r := &request{Request: asked, answers: make(chan hostAnswer), canceled: make(chan struct{}, 1), closedToHost: make(chan struct{})}
	s.open[r.ID] = r
	delete(s.answered, r.ID)
	handle := s.handleOther
	if r.Permission != nil {
		s.turn.asked()
		r.offer = s.link.Offer(r.Permission.Ask(line))
		handle = s.handlePermission
	}
	s.handlers.Go(func() {
		handle(r)
		s.forget(r)
	})
}

func (s *session) cliCancels(id stream.RequestID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.open[id]
	if r == nil || len(r.canceled) > 0 {
		return
	}
	r.canceled <- struct{}{}
	if r.offer != nil {
		r.offer.DelayEvents() // the bridge ignores an interrupt while a request is held
	}
}

// hostAnswers reports whether the host's answer is to reach the CLI.
func (s *session) hostAnswers(id stream.RequestID, act model.HostAct) bool {
	s.mu.Lock()
	r := s.open[id]
	s.mu.Unlock()
	if r != nil {
		first := make(chan bool, 1)
		select {
		case r.answers <- hostAnswer{act: act, first: first}:
			return <-first
		case <-r.closedToHost:
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.answered[id]
}

func (s *session) handleOther(r *request) {
	select {
	case answer := <-r.answers:
		answer.first <- true
	case <-s.hostLost:
		s.markAnswered(r)
		s.toCLI.inject(stream.Failure(r.ID, hostFailure))
	case <-r.canceled:
	case <-s.ended:
	}
}

// handlePermission waits for the first of the host, the dashboard and the CLI itself to
// end a permission request.
func (s *session) handlePermission(r *request) {
	hostLost := s.hostLost
	var inputClosed chan struct{}
	// undecided is how the bridge ended the request, if that was not a decision.
	// The host can still answer it.
	var undecided *uplink.Result
	for {
		select {
		case answer := <-r.answers:
			s.passHostAnswer(r, answer)
			return
		case <-r.canceled:
			s.withdraw(r)
			return
		case <-s.ended:
			s.abandon(r)
			return
		case result := <-r.offer.Result():
			if result.Outcome.IsDecision() {
				s.deliver(r, result.Ending)
				return
			}
			undecided = &result
		case <-hostLost:
			if !s.keepOpen {
				s.fail(r, uplink.Lost())
				return
			}
			hostLost, inputClosed = nil, s.inputClosed
			r.offer.RequireBridge()
		case <-inputClosed:
			s.fail(r, uplink.Lost())
			return
		}
		if hostLost == nil && undecided != nil {
			s.fail(r, *undecided)
			return
		}
	}
}

// passHostAnswer lets the host's answer through, unless a decision is already on record.
func (s *session) passHostAnswer(r *request, answer hostAnswer) {
	// Naming the host now would mark such a decision as overtaken.
	decision, decided := r.offer.Claim(model.Receipt{Outcome: model.AnsweredElsewhere})
	answer.first <- !decided
	if decided {
		s.deliver(r, decision)
		return
	}
	r.offer.Close(model.Receipt{Outcome: model.AnsweredElsewhere, Host: answer.act})
}

func (s *session) withdraw(r *request) {
	receipt := model.Receipt{Outcome: model.Withdrawn}
	if s.turn.wasInterrupted() {
		receipt.Host = model.HostInterrupted
	}
	r.offer.Close(receipt)
}

// abandon gives up a request whose CLI has exited. Unless the CLI cancelled
// it first, the bridge is left to find it an orphan.
func (s *session) abandon(r *request) {
	if len(r.canceled) > 0 {
		s.withdraw(r)
		return
	}
	r.offer.Abandon()
}

// deliver gives the CLI a decision from the dashboard.
func (s *session) deliver(r *request, decision model.Ending) {
	s.markAnswered(r)
	// The host hears first, so that its dialog is gone before the tool's result
	// comes, but we do not wait long for a host that is not reading.
	told := make(chan bool, 1)
	s.handlers.Go(func() { told <- s.toHost.inject(stream.Cancel(r.ID)) })
	select {
	case <-told:
	case <-time.After(uplink.MaxDelay):
	}
	written := s.toCLI.inject(stream.Answer(r.ID, r.Permission.Decision(decision)))
	r.offer.Close(model.Receipt{Delivered: written})
}

// fail tells the CLI that its host is lost and that nobody decided.
func (s *session) fail(r *request, result uplink.Result) {
	receipt := model.Receipt{Outcome: result.SenderOutcome(), Host: model.HostLost}
	if decision, decided := r.offer.Claim(receipt); decided {
		s.deliver(r, decision)
		return
	}
	s.markAnswered(r)
	r.offer.Close(receipt)
	s.toCLI.inject(stream.Failure(r.ID, result.Failure()))
}

// markAnswered makes guard drop any answer from the host. Call it before writing
// to the CLI: an answer from the host keeps toCLI locked while it waits.
func (s *session) markAnswered(r *request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answered[r.ID] = true
	close(r.closedToHost)
}

func (s *session) forget(r *request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.answered[r.ID] {
		close(r.closedToHost)
	}
	delete(s.open, r.ID)
	s.noteActivity()
}

func (s *session) hasOpen() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open) > 0
}
