package api

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/model"
)

func (a *api) timeline(w http.ResponseWriter, r *http.Request) error {
	since, err := strconv.ParseUint(cmp.Or(r.URL.Query().Get("since"), "0"), 10, 63)
	if err != nil {
		return bridge.Refuse(bridgeclient.CodeBadRequest, "since must be the `seen` or the `latest` of an earlier listing")
	}
	timeline, err := a.Service.Timeline.List(r.Context(), model.TimelineCursor(since))
	return respond(w, timeline, err)
}

func (a *api) lookAtTimeline(w http.ResponseWriter, r *http.Request) error {
	look, err := decodeExactly[bridgeclient.Look](a.bodies, w, r)
	if err != nil {
		return err
	}
	return noContent(w, a.Service.Timeline.Look(look.Through))
}
