package api

import (
	"net/http"

	"github.com/agenttui/agenttui/model"
)

func (a *api) diff(w http.ResponseWriter, r *http.Request) error {
	query, err := decodeExactly[model.DiffQuery](a.bodies, w, r)
	if err != nil {
		return err
	}
	diff, err := a.Service.Reviews.Diff(r.Context(), sessionIn(r), query)
	return respond(w, diff, err)
}

func (a *api) review(w http.ResponseWriter, r *http.Request) error {
	review, err := a.Service.Reviews.Of(sessionIn(r))
	return respond(w, review, err)
}

func (a *api) changeReview(w http.ResponseWriter, r *http.Request) error {
	change, err := decodeExactly[model.ReviewChange](a.bodies, w, r)
	if err != nil {
		return err
	}
	review, err := a.Service.Reviews.Change(r.Context(), sessionIn(r), change)
	return respond(w, review, err)
}
