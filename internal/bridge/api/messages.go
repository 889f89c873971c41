package api

import (
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func messageIn(r *http.Request) model.MessageID { return model.MessageID(r.PathValue("message")) }

func (a *api) messages(w http.ResponseWriter, r *http.Request) error {
	messages, err := a.Service.Messages().Of(sessionIn(r))
	return respond(w, messages, err)
}

func (a *api) send(w http.ResponseWriter, r *http.Request) error {
	body, err := decodeExactly[bridgeclient.Reply](a.bodies, w, r)
	if err != nil {
		return err
	}
	message, err := a.Service.Messages().Send(r.Context(), sessionIn(r), body.Text, operatorOf(r))
	return respond(w, message, err)
}

func (a *api) editMessage(w http.ResponseWriter, r *http.Request) error { return unknownRoute(w, r) }

func (a *api) withdrawMessage(w http.ResponseWriter, r *http.Request) error {
	return unknownRoute(w, r)
}

func (a *api) resendMessage(w http.ResponseWriter, r *http.Request) error { return unknownRoute(w, r) }

func (a *api) messageReceipt(w http.ResponseWriter, r *http.Request) error { return unknownRoute(w, r) }
