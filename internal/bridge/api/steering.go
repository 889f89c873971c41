package api

import "net/http"

func (a *api) interrupt(w http.ResponseWriter, r *http.Request) error { return unknownRoute(w, r) }

func (a *api) end(w http.ResponseWriter, r *http.Request) error {
	return noContent(w, a.Service.Steering().End(r.Context(), sessionIn(r), operatorOf(r)))
}

func (a *api) rename(w http.ResponseWriter, r *http.Request) error { return unknownRoute(w, r) }
