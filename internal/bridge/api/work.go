package api

import (
	"errors"
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

func (a *api) work(w http.ResponseWriter, r *http.Request) error {
	work, err := a.Service.Work.Of(r.Context(), sessionIn(r))
	return respond(w, work, err)
}

func (a *api) conversation(w http.ResponseWriter, r *http.Request) error {
	query, err := decodeExactly[model.ConversationQuery](a.bodies, w, r)
	if err != nil {
		return err
	}
	page, err := a.Service.Work.Conversation(r.Context(), sessionIn(r), query)
	return respond(w, page, err)
}

func (a *api) reportUsage(w http.ResponseWriter, r *http.Request) error {
	report, err := fromSender[bridgeclient.UsageReport](a, w, r, maxCommandBytes)
	if err == nil {
		err = a.Service.Work.ReportUsage(callerOf(r), report)
	}
	if errors.Is(err, identity.ErrCallerGone) {
		err = nil // an agent ends its status line whenever it has a newer one, so nothing is lost
	}
	return noContent(w, err)
}
