package bridge

import (
	"context"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Work follows what each session does.
type Work struct{ service *Service }

func newWork(s *Service, _ home.Home) *Work { return &Work{service: s} }

// Work returns the part of the service that follows what each session does.
func (s *Service) Work() *Work { return s.work }

// Of returns what a session has been doing.
func (w *Work) Of(context.Context, model.SessionKey) (model.Work, error) {
	return model.Work{}, Refuse(bridgeclient.CodeConflict, "PLACEHOLDER")
}

// Conversation returns one page of a session's conversation.
func (w *Work) Conversation(context.Context, model.SessionKey, model.ConversationQuery) (model.Conversation, error) {
	return model.Conversation{}, Refuse(bridgeclient.CodeConflict, "PLACEHOLDER")
}

// noteDiff takes a whole diff that a client asked for, so that the row's counts agree with it.
func (w *Work) noteDiff(model.SessionKey, model.Diff) {}
