package api

import (
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
)

func (a *api) interrupt(w http.ResponseWriter, r *http.Request) error {
	return noContent(w, a.Service.Steering().Interrupt(r.Context(), sessionIn(r), operatorOf(r)))
}

func (a *api) end(w http.ResponseWriter, r *http.Request) error {
	return noContent(w, a.Service.Steering().End(r.Context(), sessionIn(r), operatorOf(r)))
}

func (a *api) rename(w http.ResponseWriter, r *http.Request) error {
	// A misspelt field would otherwise take the name back.
	body, err := decodeExactly[bridgeclient.Name](a.bodies, w, r)
	if err != nil {
		return err
	}
	return noContent(w, a.Service.Names().Rename(sessionIn(r), body.Name))
}
