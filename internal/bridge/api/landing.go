package api

import "net/http"

func (a *api) landing(w http.ResponseWriter, r *http.Request) error { return unknownRoute(w, r) }

func (a *api) land(w http.ResponseWriter, r *http.Request) error { return unknownRoute(w, r) }
