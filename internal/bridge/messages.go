package bridge

import (
	"context"
	"errors"

	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Messages takes operators' messages to sessions.
type Messages struct{ service *Service }

func newMessages(s *Service, _ home.Home) *Messages { return &Messages{service: s} }

// Messages returns the part of the service that takes messages to sessions.
func (s *Service) Messages() *Messages { return s.messages }

// Of returns the messages that a session's agent is not known to have.
func (m *Messages) Of(model.SessionKey) ([]model.Message, error) { return nil, errors.ErrUnsupported }

// Send delivers or queues a message.
func (m *Messages) Send(context.Context, model.SessionKey, string, model.Operator) (model.Message, error) {
	return model.Message{}, errors.ErrUnsupported
}

func (m *Messages) completeLocked(row model.Session) model.Session { return row }
