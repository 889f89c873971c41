package proxy

import (
	"time"

	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

// hostFailure answers what only the host could have, such as a call to one of its hooks.
const hostFailure = "request failed: transport closed"

// awaitHost follows a request that only the host can answer.
func (p *Proxy) awaitHost(r *request) {
	withdrawn := r.withdrawn
	if p.options.AlwaysAnswered {
		withdrawn = nil
	}
	select {
	case answer := <-r.answers:
		p.requests.closeToHost(r, false)
		answer.first <- true
	case <-p.hostLost:
		p.requests.closeToHost(r, true)
		p.toAgent.inject(r.Failure(hostFailure))
	case response := <-r.preempted:
		p.answerInHostsPlace(r, response)
	case <-withdrawn:
	case <-p.ended:
	}
}

// race waits for the first of the host, the dashboard and the agent itself to
// end a permission request.
func (p *Proxy) race(r *request) {
	hostLost := p.hostLost
	var inputClosed chan struct{}
	// undecided is how the bridge ended the request, if that was not a decision.
	// The host can still answer it.
	var undecided *uplink.Result
	for {
		select {
		case answer := <-r.answers:
			p.passHostAnswer(r, answer)
			return
		case receipt := <-r.withdrawn:
			if r.offer.Close(receipt); p.options.AlwaysAnswered {
				p.awaitHost(r)
			}
			return
		case response := <-r.preempted:
			r.offer.Close(model.Receipt{Outcome: model.Withdrawn})
			p.answerInHostsPlace(r, response)
			return
		case <-p.ended:
			abandon(r)
			return
		case result := <-r.offer.Result():
			if result.Outcome.IsDecision() {
				p.deliver(r, result.Ending)
				return
			}
			undecided = &result
		case <-hostLost:
			if !p.options.KeepOpen {
				p.fail(r, uplink.Lost())
				return
			}
			hostLost, inputClosed = nil, p.inputClosed
			r.offer.RequireBridge()
		case <-inputClosed:
			p.fail(r, uplink.Lost())
			return
		}
		if hostLost == nil && undecided != nil {
			p.fail(r, *undecided)
			return
		}
	}
}

// passHostAnswer lets the host's answer through, unless a decision is already on record.
func (p *Proxy) passHostAnswer(r *request, answer hostAnswer) {
	// Naming the host now would mark such a decision as overtaken.
	decision, decided := r.offer.Claim(model.Receipt{Outcome: model.AnsweredElsewhere})
	if p.requests.closeToHost(r, decided); decided {
		p.requests.route(r.ID, true) // this is the late answer that the host owed
		answer.first <- false
		p.deliver(r, decision)
		return
	}
	answer.first <- true
	r.offer.Close(model.Receipt{Outcome: model.AnsweredElsewhere, Host: answer.act})
}

// abandon gives up a request whose agent has exited. Unless the agent cancelled
// it first, the bridge is left to find it an orphan.
func abandon(r *request) {
	select {
	case receipt := <-r.withdrawn:
		r.offer.Close(receipt)
	default:
		r.offer.Abandon()
	}
}

// deliver gives the agent a decision from the dashboard.
func (p *Proxy) deliver(r *request, decision model.Ending) {
	r.decision = decision
	r.offer.Close(model.Receipt{Delivered: p.answerInHostsPlace(r, r.Answer(decision))})
}

// answerInHostsPlace reports whether the response was written.
func (p *Proxy) answerInHostsPlace(r *request, response []byte) bool {
	p.requests.closeToHost(r, true)
	// The host hears first, so that its dialog is gone before the tool's result
	// comes, but we do not wait long for a host that is not reading.
	told := make(chan bool, 1)
	p.handlers.Go(func() { told <- p.toHost.inject(r.Cancel) })
	select {
	case <-told:
	case <-time.After(uplink.MaxDelay):
	}
	return p.toAgent.inject(response)
}

// fail tells the agent that its host is lost and that nobody decided.
func (p *Proxy) fail(r *request, result uplink.Result) {
	receipt := model.Receipt{Outcome: result.SenderOutcome(), Host: model.HostLost}
	if decision, decided := r.offer.Claim(receipt); decided {
		p.deliver(r, decision)
		return
	}
	p.requests.closeToHost(r, true)
	r.offer.Close(receipt)
	p.toAgent.inject(r.Failure(result.Failure()))
}
