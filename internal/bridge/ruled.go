package bridge

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// ruledWindow is how far one sender of a call can trail another.
const ruledWindow = 2 * time.Second

// ruledCalls are the calls that rules have just decided, oldest first. A rule can be
// done before a call's second sender arrives, and the call must not be decided twice.
// Its methods need the service's lock.
type ruledCalls []ruledCall

type ruledCall struct {
	record model.Record
	action string
	at     time.Time
}

func (r *ruledCalls) note(record model.Record, action string, now time.Time) {
	*r = slices.DeleteFunc(*r, func(call ruledCall) bool { return now.Sub(call.at) >= ruledWindow })
	if record.ToolUseID != "" {
		*r = append(*r, ruledCall{record: record, action: action, at: now})
	}
}

// find returns the decision on a call that came by another route. Likeness is not
// enough, since the same command may be run twice: the sender has to name the call.
func (r *ruledCalls) find(request opening, now time.Time) (model.Record, bool) {
	for _, call := range *r {
		sameCall := sessionOf(call.record) == request.event.Session && call.record.ToolUseID == request.event.Call.ID
		if sameCall && call.action == request.sender.Action && call.record.Route != request.sender.Route && now.Sub(call.at) < ruledWindow {
			return call.record, true
		}
	}
	return model.Record{}, false
}
