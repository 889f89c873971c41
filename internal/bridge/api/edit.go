package api

import (
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
)

func (a *api) approveEdit(w http.ResponseWriter, r *http.Request) error {
	// Without a field that this bridge does not know, something else would run than was meant.
	edit, err := decodeExactly[bridgeclient.Edit](a.bodies, w, r)
	if err != nil {
		return err
	}
	result, err := a.edits.Approve(r.Context(), requestIn(r), edit, operatorOf(r))
	return respond(w, result, err)
}

func (a *api) previewEdit(w http.ResponseWriter, r *http.Request) error {
	edit, err := decodeExactly[bridgeclient.Edit](a.bodies, w, r)
	if err != nil {
		return err
	}
	preview, err := a.edits.Preview(r.Context(), requestIn(r), edit)
	return respond(w, preview, err)
}
