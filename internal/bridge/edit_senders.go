package bridge

import (
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

// Edits approves edited commands, and sees to it that the original never runs on
// such an approval. A sender that knows nothing of edits would read it as a plain
// one, so each says for itself, on every call, whether it applies them.
type Edits struct {
	service *Service
	// takers counts, by token, the connections of the senders that do. The service's lock guards it.
	takers map[string]int
}

// NewEdits returns the edits of a service. Every ask must pass through [Edits.TrackSender].
func NewEdits(service *Service) *Edits { return &Edits{service: service, takers: map[string]int{}} }

// TrackSender notes whether a sender that is about to ask applies edits. Call gone when its connection ends.
func (e *Edits) TrackSender(caller identity.Caller, report bridgeclient.Report) (gone func()) {
	if !report.TakesEdit || caller.Err != nil {
		return func() {}
	}
	token := tokenOf(caller.Self().Process, report.Nonce)
	count := func(change int) {
		e.service.update(func(time.Time) {
			if e.takers[token] += change; e.takers[token] == 0 {
				delete(e.takers, token)
			}
		})
	}
	count(+1)
	return func() { count(-1) }
}

// EndingFor returns an ending as a sender may be told it. One that applies no edit
// can join a request, or come back for it, after an edit is approved.
func EndingFor(ending model.Ending, takesEdit bool) model.Ending {
	if ending.EditedCommand == "" || takesEdit {
		return ending
	}
	return model.Ending{Outcome: model.HandedBack, Actor: model.ActorBridge, Reason: "an edited command was approved, and this sender takes no edit"}
}
