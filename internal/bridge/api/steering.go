package api

import (
	"encoding/json"
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
)

func (a *api) interrupt(w http.ResponseWriter, r *http.Request) error {
	return noContent(w, a.Service.Steering.Interrupt(r.Context(), sessionIn(r), operatorOf(r)))
}

// takeInterrupts replies with one order a line, for as long as the proxy listens.
func (a *api) takeInterrupts(w http.ResponseWriter, r *http.Request) error {
	taker, err := fromSender[bridgeclient.InterruptTaker](a, w, r, maxCommandBytes)
	if err != nil {
		return err
	}
	orders, disconnect, err := a.Service.Steering.Connect(callerOf(r), taker.Child)
	if err != nil {
		return err
	}
	defer disconnect()
	w.Header().Set("Content-Type", "application/x-ndjson")
	for extendWrite(w); http.NewResponseController(w).Flush() == nil; {
		select {
		case order := <-orders:
			extendWrite(w)
			_ = json.NewEncoder(w).Encode(order) // a failure shows in the flush
		case <-r.Context().Done():
			return nil
		}
	}
	return nil
}

func (a *api) end(w http.ResponseWriter, r *http.Request) error {
	return noContent(w, a.Service.Steering.End(r.Context(), sessionIn(r), operatorOf(r)))
}

func (a *api) rename(w http.ResponseWriter, r *http.Request) error {
	// A misspelt field would otherwise take the name back.
	body, err := decodeExactly[bridgeclient.Name](a.bodies, w, r)
	if err != nil {
		return err
	}
	return noContent(w, a.Service.Names.Rename(sessionIn(r), body.Name))
}
