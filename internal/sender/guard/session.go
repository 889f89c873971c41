package guard

import (
	"time"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/proxy"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

// session reads the conversation between one host and one CLI. It is a [proxy.Protocol].
type session struct {
	proxy *proxy.Proxy
	link  *uplink.Link
	turn  *turn
}

func (s *session) FromHost(line []byte) bool {
	switch stream.Peek(line, stream.TypeUser, stream.TypeRequest, stream.TypeResponse) {
	case stream.TypeUser:
		s.turn.prompted(line)
	case stream.TypeRequest:
		if request, ok := stream.DecodeRequest(line); ok && request.Interrupt {
			s.turn.interrupt()
		}
	case stream.TypeResponse:
		id, act := stream.DecodeResponse(line)
		return s.proxy.HostAnswers(string(id), act, true)
	default:
	}
	return true
}

func (s *session) FromAgent(line []byte) {
	switch stream.Peek(line, stream.TypeRequest, stream.TypeCancel, stream.TypeSystem, stream.TypeResult) {
	case stream.TypeRequest:
		if request, ok := stream.DecodeRequest(line); ok {
			s.asks(request, line)
		}
	case stream.TypeCancel:
		if request, ok := stream.DecodeRequest(line); ok {
			s.cancels(request.ID)
		}
	case stream.TypeSystem:
		s.turn.applySystem(stream.DecodeSystem(line))
	case stream.TypeResult:
		s.turn.end(stream.DecodeResult(line))
	default:
	}
}

func (s *session) IdleTimeout() time.Duration { return s.turn.idleTimeout() }

func (s *session) Flush() { s.link.Flush() }

func (s *session) asks(asked stream.Request, line []byte) {
	request := proxy.Request{
		ID:      string(asked.ID),
		Failure: func(message string) []byte { return stream.Failure(asked.ID, message) },
		Cancel:  stream.Cancel(asked.ID),
	}
	if permission := asked.Permission; permission != nil {
		request.Offer = func() *uplink.Request {
			s.turn.asked()
			return s.link.Offer(permission.Ask(line))
		}
		request.Answer = func(decision model.Ending) []byte { return stream.Answer(asked.ID, permission.Decision(decision)) }
	}
	s.proxy.Asks(request)
}

func (s *session) cancels(id stream.RequestID) {
	var cause model.HostAct
	if s.turn.wasInterrupted() {
		cause = model.HostInterrupted
	}
	s.proxy.Withdraw(string(id), cause)
}
