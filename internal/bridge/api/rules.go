package api

import (
	"net/http"
	"strconv"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/model"
)

func (a *api) rules(w http.ResponseWriter, r *http.Request) error {
	list, err := a.Service.Rules.List(r.Context())
	return respond(w, list, err)
}

func (a *api) changeRules(w http.ResponseWriter, r *http.Request) error {
	// Without a field that this bridge does not know, a rule would cover too much.
	change, err := decodeExactly[model.RuleChange](a.bodies, w, r)
	if err != nil {
		return err
	}
	decided, err := a.Service.Rules.Change(r.Context(), change)
	return respond(w, decided, err)
}

func (a *api) previewRules(w http.ResponseWriter, r *http.Request) error {
	change, err := decodeExactly[model.RuleChange](a.bodies, w, r)
	if err != nil {
		return err
	}
	preview, err := a.advisor.PreviewRules(r.Context(), change)
	return respond(w, preview, err)
}

func (a *api) suggestRules(w http.ResponseWriter, r *http.Request) error {
	top, err := strconv.Atoi(r.URL.Query().Get("top"))
	if err != nil || top < 1 {
		return bridge.Refuse(bridgeclient.CodeBadRequest, "top is the number of rules to suggest, 1 or more")
	}
	suggestions, err := a.advisor.SuggestRules(r.Context(), top)
	return respond(w, suggestions, err)
}

func (a *api) offerRules(w http.ResponseWriter, r *http.Request) error {
	offer, err := a.advisor.OfferRules(r.Context(), requestIn(r))
	return respond(w, offer, err)
}
