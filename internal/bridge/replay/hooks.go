package replay

import (
	"context"
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/sender/hook"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// inferenceTime is how long the bridge gets to work out an ending from the agent's files, which the recorder reads a little later.
const inferenceTime = 500 * time.Millisecond

// asScript is who a replay acts as, whoever it was that answered.
var asScript = model.Operator{Actor: model.ActorScript, Via: model.ViaAPI}

// isInferred reports whether an ending is one that the bridge works out from what the agent does next.
func isInferred(ending *model.Ending) bool {
	return ending != nil && (ending.Actor == model.ActorAgent || ending.Actor == model.ActorReaper)
}

// hooks plays the part of each recorded hook.
type hooks struct {
	bridge   *private
	findings *findings
	self     proc.Info
	// outcomes are how the recorded requests ended, and waiting the hooks that have yet to be told.
	outcomes map[int]model.Outcome
	waiting  map[int]waitingHook
}

type waitingHook struct {
	waiter *bridge.Waiter
	caller identity.Caller
	report bridgeclient.Report
}

func newHooks(private *private, findings *findings, entries []recording.Entry) (*hooks, error) {
	self, err := proc.Read(os.Getpid())
	h := &hooks{bridge: private, findings: findings, self: self, outcomes: map[int]model.Outcome{}, waiting: map[int]waitingHook{}}
	for _, entry := range entries {
		if entry.Ending != nil {
			h.outcomes[entry.Hook] = entry.Ending.Outcome
		}
	}
	return h, err
}

func (h *hooks) run(parent proc.Info, entry recording.Entry) {
	adapter, _ := agents.Lookup(entry.Agent) // the reader has checked it
	decoded, drift, err := hook.NewReport(adapter, agent.HookCall{Args: entry.Args, Payload: entry.Data()}, entry.At)
	report := bridgeclient.Report(decoded)
	if errors.Is(err, agent.ErrForeign) {
		return // another program ran this agent's hook, which is no fault
	}
	if h.findings.addDrift(entry, drift); err != nil {
		h.findings.add(entry, "a hook sent nothing: "+err.Error())
		return
	}
	// The recording has the transcript's lines, and the path would lead the bridge to the agent's folder.
	report.Event.Facts.Transcript, report.Nonce = "", strconv.Itoa(entry.Line)+"-"+strconv.Itoa(entry.Hook)
	caller := identity.Caller{Chain: []proc.Info{h.self, parent}}
	if !hook.WaitsForAnswer(report.Event) {
		_ = h.bridge.Reports.Report(caller, report) // a refusal shows in Quarantine, as it did
		return
	}
	// A recording has no word of a restore, but a request that was held shows that there was one.
	if outcome := h.outcomes[entry.Hook]; outcome != "" && outcome != model.Quarantined {
		_ = h.bridge.Rows.Act(bridge.Restore, report.Event.Session, asScript)
	}
	if waiter, err := h.bridge.Requests.Ask(caller, report); err == nil {
		h.waiting[entry.Hook] = waitingHook{waiter, caller, report}
	}
}

// end ends a hook's request as it ended then. Each step fails, and changes nothing, if it has ended already.
func (h *hooks) end(ctx context.Context, entry recording.Entry) {
	waiting, waits := h.waiting[entry.Hook]
	if !waits {
		return
	}
	delete(h.waiting, entry.Hook)
	defer h.bridge.steps.Drop(waiting.waiter)
	if entry.Ending == nil {
		return
	}
	id, ending := h.bridge.steps.RequestOf(waiting.waiter), *entry.Ending
	conclude := func(receipt model.Receipt) {
		_, _ = h.bridge.Requests.Conclude(waiting.caller, id, bridgeclient.Conclusion{Nonce: waiting.report.Nonce, Receipt: receipt})
	}
	switch ending.Outcome {
	case model.Approved, model.Denied, model.HandedBack:
		by := asScript
		if ending.Actor == model.ActorBridge || ending.Actor == model.ActorReaper {
			by = model.Operator{Actor: ending.Actor}
		}
		answer := model.Answer{Outcome: ending.Outcome, Reason: ending.Reason, Stop: ending.Stop, Grants: ending.Grants, Choices: ending.Choices, Force: true}
		if _, err := h.bridge.Requests.Answer(ctx, id, answer, by); err != nil && ending.Outcome.IsDecision() {
			h.findings.add(entry, "a request was "+string(ending.Outcome)+", and the replay could not end it so")
		} else if ending.Outcome.IsDecision() {
			conclude(model.Receipt{Delivered: true})
		}
	case model.Quarantined:
		_ = h.bridge.Rows.Act(bridge.Quarantine, waiting.report.Event.Session, asScript)
	default:
		conclude(model.Receipt{Outcome: ending.Outcome})
	}
}
