package uplink

import (
	"cmp"
	"errors"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// Result is how the wait for the bridge ended.
type Result struct {
	model.Ending
	// Refusal is why the bridge would not hold the request.
	Refusal *bridgeclient.Error
}

// Lost is the result of a request that nobody is left to answer.
func Lost() Result { return Result{Ending: model.Receipt{Outcome: model.TransportLost}.Ending()} }

// Failure returns the error to give an agent that has nobody else to ask, when the result is not a decision.
func (r Result) Failure() string {
	if r.Refusal != nil {
		return "permission request failed: " + r.Refusal.Message
	}
	return cmp.Or(r.FailureMessage(), Lost().FailureMessage())
}

// SenderOutcome returns the outcome for the receipt, when the result is not a decision.
func (r Result) SenderOutcome() model.Outcome {
	if r.Outcome == model.Expired {
		return model.Expired
	}
	return model.TransportLost
}

func resultOf(ending model.Ending, err error) Result {
	if err == nil {
		return Result{Ending: ending}
	}
	if errors.Is(err, bridgeclient.ErrOverdue) {
		return Result{Ending: model.Receipt{Outcome: model.Expired}.Ending()}
	}
	result := Lost()
	if !bridgeclient.IsTransient(err) {
		errors.As(err, &result.Refusal)
	}
	return result
}
