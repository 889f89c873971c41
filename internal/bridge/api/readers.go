package api

import (
	"net/http"
	"os"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/version"
	"github.com/agenttui/agenttui/model"
)

func (a *api) info(w http.ResponseWriter, r *http.Request) error {
	info := bridgeclient.Info{Version: version.String(), PID: os.Getpid(), Operator: operatorOf(r), Features: bridgeclient.NewFeatures(features...)}
	if err := a.Service.CheckOperator(callerOf(r)); err != nil {
		info.ReadOnly = err.Error()
	}
	return respond(w, info, nil)
}

func (a *api) health(w http.ResponseWriter, _ *http.Request) error {
	health, err := a.Service.Status.Health()
	return respond(w, health, err)
}

func (a *api) snapshot(w http.ResponseWriter, r *http.Request) error {
	snapshot, err := a.Service.Rows.Snapshot(r.Context())
	return respond(w, snapshot, err)
}

func (a *api) locate(w http.ResponseWriter, r *http.Request) error {
	row, err := a.Service.Rows.Locate(r.Context(), sessionIn(r))
	return respond(w, row, err)
}

func (a *api) detail(w http.ResponseWriter, r *http.Request) error {
	via := operatorOf(r).Via
	detail, err := a.Service.Requests.Detail(requestIn(r), via == model.ViaDashboard || via == model.ViaWeb)
	if err != nil {
		return err
	}
	return writeDetail(w, detail)
}

func (a *api) record(w http.ResponseWriter, r *http.Request) error {
	record, err := a.Service.Requests.Record(requestIn(r))
	return respond(w, record, err)
}

func (a *api) history(w http.ResponseWriter, r *http.Request) error {
	filter, err := decode[model.HistoryFilter](a.bodies, w, r, maxCommandBytes)
	if err != nil {
		return err
	}
	return writeList(w, a.Service.Requests.History(r.Context(), filter))
}
