package api

import (
	"encoding/json"
	"errors"
	"net/http"
	"sync"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func (a *api) landing(w http.ResponseWriter, r *http.Request) error {
	landing, err := a.Service.Landings.Of(r.Context(), sessionIn(r))
	return respond(w, landing, err)
}

func (a *api) land(w http.ResponseWriter, r *http.Request) error {
	order, err := decodeExactly[model.LandingOrder](a.bodies, w, r)
	if err != nil {
		return err
	}
	reply := &landingReply{w: w}
	result, err := a.Service.Landings.Do(r.Context(), sessionIn(r), order, operatorOf(r), func(step string) {
		reply.write(bridgeclient.LandingUpdate{Step: step})
	})
	if failure, begun := errors.AsType[*bridgeclient.LandingError](err); begun {
		reply.write(bridgeclient.LandingUpdate{Failure: failure})
		return nil
	}
	if err == nil {
		reply.write(bridgeclient.LandingUpdate{Result: &result})
	}
	return err
}

// landingReply sends each line at once. Steps may come from the goroutine that reads git's output.
type landingReply struct {
	mu sync.Mutex
	w  http.ResponseWriter
}

// write ignores a failure, since a client that has gone cancels the call anyway.
func (r *landingReply) write(update bridgeclient.LandingUpdate) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.w.Header().Set("Content-Type", "application/x-ndjson")
	_ = json.NewEncoder(longReply{r.w}).Encode(update)
	_ = http.NewResponseController(r.w).Flush()
}
