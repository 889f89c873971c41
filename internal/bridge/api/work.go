package api

import (
	"net/http"

	"github.com/agenttui/agenttui/model"
)

func (a *api) work(w http.ResponseWriter, r *http.Request) error {
	work, err := a.Service.Work().Of(r.Context(), sessionIn(r))
	return respond(w, work, err)
}

func (a *api) conversation(w http.ResponseWriter, r *http.Request) error {
	query, err := decodeExactly[model.ConversationQuery](a.bodies, w, r)
	if err != nil {
		return err
	}
	page, err := a.Service.Work().Conversation(r.Context(), sessionIn(r), query)
	return respond(w, page, err)
}
