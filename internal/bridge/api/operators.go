package api

import (
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/model"
)

func (a *api) answer(w http.ResponseWriter, r *http.Request) error {
	answer, err := decode[model.Answer](a.bodies, w, r, maxCommandBytes)
	if err != nil {
		return err
	}
	record, err := a.Service.Requests.Answer(r.Context(), requestIn(r), answer, operatorOf(r))
	return respond(w, record, err)
}

func (a *api) act(action bridge.RowAction) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		return noContent(w, a.Service.Rows.Act(action, sessionIn(r), operatorOf(r)))
	}
}

func (a *api) preview(w http.ResponseWriter, r *http.Request) error {
	preview, err := a.Service.Panes.Preview(r.Context(), sessionIn(r))
	return respond(w, preview, err)
}

func (a *api) reply(w http.ResponseWriter, r *http.Request) error {
	reply, err := decode[bridgeclient.Reply](a.bodies, w, r, maxCommandBytes)
	if err != nil {
		return err
	}
	return noContent(w, a.Service.Panes.Reply(r.Context(), sessionIn(r), reply.Text))
}

func (a *api) pin(w http.ResponseWriter, r *http.Request) error {
	pin, err := decode[bridgeclient.Pin](a.bodies, w, r, maxCommandBytes)
	if err != nil {
		return err
	}
	return noContent(w, a.Service.Panes.Pin(r.Context(), callerOf(r), pin))
}

func (a *api) changeMutes(change func(model.Mute) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		// Without a field that this bridge does not know, a mute would cover too much.
		class, err := decodeExactly[model.Mute](a.bodies, w, r)
		if err != nil {
			return err
		}
		return noContent(w, change(class))
	}
}

func (a *api) presence(w http.ResponseWriter, r *http.Request) error {
	a.Service.NotePresence(operatorOf(r))
	return noContent(w, nil)
}

func (a *api) stop(w http.ResponseWriter, _ *http.Request) error {
	defer a.Stop()
	return noContent(w, nil)
}
