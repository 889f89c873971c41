package bridge

import (
	"context"
	"errors"
	"time"

	"github.com/agenttui/agenttui/model"
)

// Steering interrupts and ends sessions.
type Steering struct{ service *Service }

func newSteering(s *Service) *Steering { return &Steering{service: s} }

// Steering returns the part of the service that interrupts and ends sessions.
func (s *Service) Steering() *Steering { return s.steering }

// End closes a session's process, and returns once it has exited.
func (st *Steering) End(context.Context, model.SessionKey, model.Operator) error {
	return errors.ErrUnsupported
}

func (st *Steering) cannotLocked(model.Session) (interrupt, end string) { return "", "" }

// logLocked adds to history how a session was steered. text is a message's, if it is about one.
func (st *Steering) logLocked(_ model.Session, _ model.Ending, _ string, _ time.Time) {}
