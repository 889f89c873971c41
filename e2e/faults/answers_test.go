package faults

import (
	"fmt"
	"strings"
	"sync"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// report is what an operator was told of something that it tried.
type report string

const (
	toldDone    report = "done"
	toldNotDone report = "not done"
	// toldUnsure is for an operator that was killed, lost its connection, or was told neither of the above.
	toldUnsure report = "unsure"
)

// attempt is one operator's answer to one request.
type attempt struct {
	request model.RequestID
	outcome model.Outcome
	// reason is unique to a denial, and edited to an edit.
	reason, edited string
	actor          model.Actor
	device         string
	wait           func() report
}

func (a attempt) made(record model.Record) bool {
	return a.request == record.Request && a.outcome == record.Outcome && a.reason == record.Reason &&
		a.edited == record.EditedCommand && a.actor == record.Actor && a.device == record.Device
}

// decide runs one `agenttui approve` or `agenttui deny` for those of the commands that have been seen.
func (r *requestRound) decide(answer action, commands string) {
	if r.early {
		_, _ = r.look() // the bridge may be dead
	}
	var ids []string
	for command := range strings.SplitSeq(commands, batchSeparator) {
		if id := r.requestFor(command); id != "" {
			ids = append(ids, string(id))
		}
	}
	if len(ids) == 0 {
		return
	}
	a, args := attempt{outcome: model.Approved, actor: model.ActorScript}, []string{"approve"}
	switch answer {
	case deny:
		a.outcome, a.reason = model.Denied, fmt.Sprint("denial ", len(r.attempts))
		args = []string{"deny", "--reason", a.reason}
	case edit:
		a.edited = fmt.Sprint("make edit-", len(r.attempts))
		args = append(args, "--command", a.edited)
	default:
	}
	process := r.start(append(args, ids...)...)
	for _, id := range ids {
		a.request, a.wait = model.RequestID(id), sync.OnceValue(func() report { return r.reportOf(process, a.outcome, id, len(ids) > 1) })
		r.attempts = append(r.attempts, a)
	}
}

// reportOf reads what a command says of one request. It finds a batch that is silent about one.
func (r *requestRound) reportOf(process *scene.Process, outcome model.Outcome, id string, inBatch bool) report {
	output := process.Wait()
	acknowledged := strings.Contains(output.Stdout, fmt.Sprintf("%s %s", outcome, id))
	complained := output.Code == 1 && (!inBatch || strings.Contains(output.Stderr, fmt.Sprintf("agenttui: %s: ", id)))
	if wasKilled := r.victim == operator && output.Code != 0 && output.Code != 1; acknowledged == complained && !wasKilled {
		r.t.Errorf("a command does not say once what came of %s: %+v", id, output)
	}
	switch {
	case acknowledged:
		return toldDone
	case strings.Contains(output.Stderr, fmt.Sprintf("request %s was not decided", id)):
		return toldNotDone
	default:
		return toldUnsure
	}
}
