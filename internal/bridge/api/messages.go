package api

import (
	"encoding/json"
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/model"
)

func messageIn(r *http.Request) model.MessageID { return model.MessageID(r.PathValue("message")) }

func (a *api) messages(w http.ResponseWriter, r *http.Request) error {
	messages, err := a.Service.Messages.Of(sessionIn(r))
	return respond(w, messages, err)
}

func (a *api) send(w http.ResponseWriter, r *http.Request) error {
	body, err := decodeExactly[bridgeclient.Reply](a.bodies, w, r)
	if err != nil {
		return err
	}
	message, err := a.Service.Messages.Send(r.Context(), sessionIn(r), body.Text, operatorOf(r))
	return respond(w, message, err)
}

func (a *api) editMessage(w http.ResponseWriter, r *http.Request) error {
	body, err := decodeExactly[bridgeclient.Reply](a.bodies, w, r)
	if err != nil {
		return err
	}
	message, err := a.Service.Messages.Edit(sessionIn(r), messageIn(r), body.Text, operatorOf(r))
	return respond(w, message, err)
}

func (a *api) withdrawMessage(w http.ResponseWriter, r *http.Request) error {
	return noContent(w, a.Service.Messages.Withdraw(sessionIn(r), messageIn(r)))
}

func (a *api) resendMessage(w http.ResponseWriter, r *http.Request) error {
	message, err := a.Service.Messages.Resend(r.Context(), sessionIn(r), messageIn(r), operatorOf(r))
	return respond(w, message, err)
}

// handOver sends its header before the bridge waits for the disk, which tells the hook to wait too.
func handOver(w http.ResponseWriter, r *http.Request, handover *bridge.Handover) {
	w.Header().Set("Content-Type", "application/json")
	extendWrite(w)
	_ = http.NewResponseController(w).Flush() // a hook that has gone takes nothing
	taken := handover.Take(r.Context())
	extendWrite(w)
	_ = json.NewEncoder(w).Encode(taken) // with no receipt, the messages show as unconfirmed
}

func (a *api) messageReceipt(w http.ResponseWriter, r *http.Request) error {
	receipt, err := fromSender[bridgeclient.MessageReceipt](a, w, r, maxCommandBytes)
	if err != nil {
		return err
	}
	return noContent(w, a.Service.Messages.Confirm(callerOf(r), receipt))
}
