package audit

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/model"
)

// Verdict is what the journal proves about a refusal.
type Verdict string

// The verdicts.
const (
	Confirmed    Verdict = "confirmed"
	Contradicted Verdict = "contradicted"
	Unverified   Verdict = "unverified"
)

// History is the journal's record of ended requests.
type History interface {
	Records(context.Context, model.HistoryFilter) iter.Seq2[model.Record, error]
}

// recordsOf returns the records of one tool call.
func recordsOf(ctx context.Context, history History, session model.SessionID, id model.ToolUseID) ([]model.Record, error) {
	if id == "" {
		return nil, nil // an empty filter would select every call
	}
	var records []model.Record
	for record, err := range history.Records(ctx, model.HistoryFilter{Session: session, ToolUseID: id}) {
		if err != nil {
			return nil, fmt.Errorf("look up call %s: %w", id, err)
		}
		// The filter also takes sessions whose id merely begins with this one.
		if record.Agent == (claude.Adapter{}).Name() && record.Session == session {
			records = append(records, record)
		}
	}
	return records, nil
}

// judge says no more than the records prove. A lost hook proves nothing, since
// the person may have refused in the pane.
func judge(records []model.Record) (verdict Verdict, evidence string) {
	hostDid := func(act model.HostAct) bool {
		return slices.ContainsFunc(records, func(record model.Record) bool { return record.Host == act })
	}
	byRule := slices.IndexFunc(records, ruleDenied)
	switch {
	case len(records) == 0:
		return Unverified, "the journal has no record of this call"
	case slices.ContainsFunc(records, userDenied):
		return Confirmed, "you denied it in agenttui"
	case byRule >= 0 && !slices.ContainsFunc(records, userDecided):
		return Contradicted, "a rule denied it: " + records[byRule].Rule
	case hostDid(model.HostDenied):
		return Confirmed, "guard saw the host deny it"
	case hostDid(model.HostInterrupted):
		return Confirmed, "guard saw the host interrupt it"
	case hostDid(model.HostLost) && !slices.ContainsFunc(records, userDecided):
		return Contradicted, "guard lost the host before it answered"
	default:
		last := records[len(records)-1]
		return Unverified, fmt.Sprintf("the journal has it as %s by %s", last.Outcome, last.Actor)
	}
}

func userDecided(record model.Record) bool {
	return record.Actor == model.ActorUser && record.Outcome.IsDecision()
}

// userDenied reports whether the user's own denial is what the agent acted on.
func userDenied(record model.Record) bool {
	return record.Actor == model.ActorUser && denialTookEffect(record)
}

// ruleDenied reports whether a rule's denial is what the agent acted on. Nobody was asked then.
func ruleDenied(record model.Record) bool {
	return record.Actor == model.ActorRule && denialTookEffect(record)
}

func denialTookEffect(record model.Record) bool {
	return record.Outcome == model.Denied && record.Delivered && record.Correction == ""
}
