package api

import "net/http"

func (a *api) timeline(w http.ResponseWriter, _ *http.Request) error {
	timeline, err := a.Service.Timeline().List()
	return respond(w, timeline, err)
}

func (a *api) lookAtTimeline(w http.ResponseWriter, _ *http.Request) error {
	return noContent(w, nil) // PLACEHOLDER
}
