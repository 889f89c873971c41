package bridge

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// senderLag is how far one sender of a call can trail another.
const senderLag = 2 * time.Second

// recentRuleDecisions are the calls that rules have just decided, oldest first. A rule can
// be done before a call's second sender arrives, and the call must not be decided twice.
// Its methods need the service's lock.
type recentRuleDecisions []decidedCall

type decidedCall struct {
	record model.Record
	action string
	at     time.Time
}

func (r *recentRuleDecisions) note(record model.Record, action string, now time.Time) {
	*r = slices.DeleteFunc(*r, func(call decidedCall) bool { return now.Sub(call.at) >= senderLag })
	if record.ToolUseID != "" {
		*r = append(*r, decidedCall{record: record, action: action, at: now})
	}
}

// find returns the decision on a call that came by another route. Likeness is not
// enough, since the same command may be run twice: the sender has to name the call.
func (r *recentRuleDecisions) find(request opening, now time.Time) (model.Record, bool) {
	for _, call := range *r {
		sameCall := sessionOf(call.record) == request.event.Session && call.record.ToolUseID == request.event.Call.ID
		if sameCall && call.action == request.sender.Action && call.record.Route != request.sender.Route && now.Sub(call.at) < senderLag {
			return call.record, true
		}
	}
	return model.Record{}, false
}
