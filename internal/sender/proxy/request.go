package proxy

import (
	"sync"

	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

// Request is something that the agent has asked of its host.
type Request struct {
	// ID is the same in the request and in its answer.
	ID string
	// Failure returns the response that fails it with a message, and Cancel is the line that closes the host's dialog.
	Failure func(message string) []byte
	Cancel  []byte
	// Offer, if set, shows it in the dashboard, and Answer returns the response for a decision made there.
	Offer  func() *uplink.Request
	Answer func(decision model.Ending) []byte
	// Ended, if set, is called when the proxy is done with it. The decision is the one that the agent was given, if any.
	Ended func(decision model.Ending)
}

// request is a [Request] under way. One goroutine handles it, so the first answer to reach that goroutine is the only one.
type request struct {
	Request
	// offer is nil unless the request is in the dashboard. It does not change.
	offer   *uplink.Request
	answers chan hostAnswer
	// withdrawn has the receipt for a request that the agent no longer wants, and preempted a response of our own.
	withdrawn chan model.Receipt
	preempted chan []byte
	// closedToHost is closed once it is too late for the host to answer.
	closedToHost chan struct{}
	decision     model.Ending
}

type hostAnswer struct {
	act model.HostAct
	// first is told whether the answer goes on to the agent.
	first chan<- bool
}

// requests are the agent's, by their ids.
type requests struct {
	mu sync.Mutex
	// open have had no answer.
	open map[string]*request
	// answered are those that the proxy has answered, with how many late answers the host still owes for each id.
	answered map[string]int
	// handled counts the goroutines that may yet write to the agent.
	handled int
}

func newRequests() requests {
	return requests{open: map[string]*request{}, answered: map[string]int{}}
}

func (all *requests) find(id string) *request {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.open[id]
}

// closeToHost frees the request's id. If the proxy answers it, any answer from the host is dropped. Call
// it before writing to the agent: an answer from the host keeps toAgent locked while it waits.
func (all *requests) closeToHost(r *request, answeredHere bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.open[r.ID] != r {
		return
	}
	delete(all.open, r.ID)
	if answeredHere {
		all.answered[r.ID]++
	}
	close(r.closedToHost)
}

// route returns the request that an answer from the host is for. With none, it says whether the answer is too late.
func (all *requests) route(id string, fitsDialog bool) (r *request, isLate bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	owed, answered := all.answered[id]
	// The host may never close a dialog, and the agent use its id again for something else.
	if reused := all.open[id]; owed > 0 && (fitsDialog || reused == nil || reused.offer != nil) {
		all.answered[id]--
		return nil, true
	}
	return all.open[id], answered
}

func (all *requests) anyHandled() bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.handled > 0
}

// Asks takes a request from the agent, and reports whether it did: one whose id is in use is left to the host.
func (p *Proxy) Asks(asked Request) bool {
	all := &p.requests
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.open[asked.ID] != nil {
		return false
	}
	r := &request{
		Request: asked, answers: make(chan hostAnswer), closedToHost: make(chan struct{}),
		withdrawn: make(chan model.Receipt, 1), preempted: make(chan []byte, 1),
	}
	// If the id was used before, the answer to that request must not pass for the answer to this one.
	if !p.options.AlwaysAnswered || all.answered[r.ID] == 0 {
		delete(all.answered, r.ID)
	}
	all.open[r.ID] = r
	all.handled++
	if r.Offer != nil {
		r.offer = r.Offer()
	}
	p.handlers.Go(func() { p.handle(r) })
	return true
}

func (p *Proxy) handle(r *request) {
	if r.offer != nil {
		p.race(r)
	} else {
		p.awaitHost(r)
	}
	p.requests.closeToHost(r, false)
	if r.Ended != nil {
		r.Ended(r.decision)
	}
	p.requests.mu.Lock()
	defer p.requests.mu.Unlock()
	p.requests.handled--
	p.noteActivity()
}

// Withdraw takes a request out of the dashboard, since the agent no longer wants it. cause is the host's part in that, if any.
func (p *Proxy) Withdraw(id string, cause model.HostAct) {
	if r := p.requests.find(id); r != nil {
		notify(r, r.withdrawn, model.Receipt{Outcome: model.Withdrawn, Host: cause})
	}
}

// Preempt withdraws a request from the dashboard and the host, and gives the agent this response, unless another is first.
func (p *Proxy) Preempt(id string, response []byte) {
	if r := p.requests.find(id); r != nil {
		notify(r, r.preempted, response)
	}
}

// notify tells a request's goroutine of its end, unless that has yet to take the last such news.
func notify[T any](r *request, to chan<- T, news T) {
	select {
	case to <- news:
		if r.offer != nil {
			r.offer.DelayEvents() // the bridge ignores an interrupt while a request is held
		}
	default:
	}
}

// HostAnswers reports whether the host's answer is to reach the agent. fitsDialog says that it could be one to a permission request.
func (p *Proxy) HostAnswers(id string, act model.HostAct, fitsDialog bool) bool {
	for {
		r, isLate := p.requests.route(id, fitsDialog)
		if r == nil {
			return !isLate
		}
		first := make(chan bool, 1)
		select {
		case r.answers <- hostAnswer{act: act, first: first}:
			return <-first
		case <-r.closedToHost:
		}
	}
}
