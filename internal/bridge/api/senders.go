package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

// fromSender decodes the body of a route that needs a process behind it. If
// there is none, that says more than a body cut short by the sender's exit.
func fromSender[T any](a *api, w http.ResponseWriter, r *http.Request, limit int64) (T, error) {
	decoded, err := decode[T](a.bodies, w, r, limit)
	if err != nil {
		return decoded, cmp.Or(callerOf(r).Err, err)
	}
	return decoded, nil
}

func (a *api) report(w http.ResponseWriter, r *http.Request) error {
	report, err := fromSender[bridgeclient.Report](a, w, r, maxEncodedReportBytes)
	if err != nil {
		return err
	}
	if report.Continuation == nil {
		return noContent(w, a.Service.Reports.Report(callerOf(r), report))
	}
	handover, err := a.Service.Reports.ReportTurnEnd(callerOf(r), report)
	if handover == nil {
		return noContent(w, err)
	}
	handOver(w, r, handover)
	return nil
}

func (a *api) launch(w http.ResponseWriter, r *http.Request) error {
	launch, err := fromSender[bridgeclient.Launch](a, w, r, maxCommandBytes)
	if err != nil {
		return err
	}
	return noContent(w, a.Service.Reports.Launch(r.Context(), callerOf(r), launch))
}

// ask replies with one bulletin a line, until the request ends.
func (a *api) ask(w http.ResponseWriter, r *http.Request) error {
	report, err := fromSender[bridgeclient.Report](a, w, r, maxEncodedReportBytes)
	if err != nil {
		return err
	}
	takesEdit := report.TakesEdit // the report can be megabytes, so it is not kept for the wait
	defer a.edits.TrackSender(callerOf(r), report)()
	waiter, err := a.Service.Requests.Ask(callerOf(r), report)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	for bulletin := range waiter.Bulletins(r.Context()) {
		if bulletin.Ending != nil {
			bulletin.Ending = new(bridge.EndingFor(*bulletin.Ending, takesEdit))
		}
		extendWrite(w)
		if json.NewEncoder(w).Encode(bulletin) != nil || (bulletin.Ending == nil && http.NewResponseController(w).Flush() != nil) {
			break
		}
	}
	return nil
}

func (a *api) conclude(w http.ResponseWriter, r *http.Request) error {
	conclusion, err := fromSender[bridgeclient.Conclusion](a, w, r, maxCommandBytes)
	if err != nil {
		return err
	}
	record, err := a.Service.Requests.Conclude(callerOf(r), requestIn(r), conclusion)
	record.Ending = bridge.EndingFor(record.Ending, conclusion.TakesEdit)
	return respond(w, record, err)
}

func (a *api) reportState(w http.ResponseWriter, r *http.Request) error {
	var state bridge.StateReport
	err := a.bodies.read(w, r, model.MaxReportBytes, func(body []byte) error {
		state.Body = body
		return decodeObject(body, &state.AgentState)
	})
	if err := cmp.Or(err, checkState(state.AgentState)); err != nil {
		return err
	}
	state.Event = stateEvent(state.AgentState, state.Body)
	err = a.Service.Reports.ReportState(callerOf(r), state)
	if err == nil && state.Event.Kind == model.EventInfo {
		a.Drops.Count(health.NotUnderstood, fmt.Sprintf("session %s sent the unknown event %q to /agent-state", state.AgentID, state.AgentState.Event))
	}
	return noContent(w, err)
}

func (a *api) awaitVerdict(w http.ResponseWriter, r *http.Request) error {
	return a.Service.Requests.AwaitVerdict(r.Context(), callerOf(r), sessionIn(r).ID, r.PathValue("request"), func(ending model.Ending) bool {
		told := bridge.EndingFor(ending, false)
		verdict := bridgeclient.Verdict{Outcome: told.Outcome, Actor: told.Actor, Reason: told.Reason}
		return writeJSON(w, http.StatusOK, verdict) == nil && http.NewResponseController(w).Flush() == nil && told.Outcome == ending.Outcome
	})
}
