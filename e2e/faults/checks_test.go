package faults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

var meaning = map[model.Outcome]told{model.Approved: toldAllow, model.Denied: toldDeny}

func (r *round) check(records []model.Record) {
	byCommand := map[string]model.Record{}
	for _, record := range records {
		if first, again := byCommand[commandOf(record)]; again {
			r.t.Errorf("a request ended twice:\n%+v\n%+v", first, record)
		}
		byCommand[commandOf(record)] = record
		r.checkCause(record)
	}
	r.checkAcknowledged(records)
	for _, command := range r.commands {
		r.checkTold(command, byCommand[command])
	}
}

func (a attempt) made(record model.Record) bool {
	return a.request == record.Request && a.outcome == record.Outcome && a.reason == record.Reason && record.Actor == model.ActorScript
}

// checkCause finds an outcome that nothing in the round could have caused.
func (r *round) checkCause(record model.Record) {
	var caused bool
	switch record.Outcome {
	case model.Approved, model.Denied:
		if !r.ruleMade(record) && !slices.ContainsFunc(r.attempts, func(a attempt) bool { return a.made(record) }) {
			r.t.Errorf("invented decision: nobody made %+v", record)
		}
		return
	case model.Expired:
		caused = record.Actor == model.ActorBridge && !r.ruleMustDecide(commandOf(record))
	case model.TransportLost:
		// A hook gives up on a bridge that is slow, as on a loaded machine it can be.
		caused = r.victim == sender || r.victim == host || r.victim == bridge || r.route == model.RouteHook
	case model.Orphaned:
		caused = !r.asker.agent.Alive()
	case model.AnsweredElsewhere:
		caused = len(r.hostSaid[commandOf(record)]) > 0
	default:
	}
	if !caused || record.Delivered || record.Actor == model.ActorUser {
		r.t.Errorf("the log names a false cause: %+v", record)
	}
}

// checkAcknowledged finds a command that succeeded, and whose decision does not stand.
func (r *round) checkAcknowledged(records []model.Record) {
	winners := map[model.RequestID]bool{}
	for _, a := range r.attempts {
		if !r.checkOutput(a, records) {
			continue
		}
		if winners[a.request] {
			r.t.Errorf("request %s ended twice: two decisions were acknowledged", a.request)
		}
		winners[a.request] = true
		if !slices.ContainsFunc(records, a.made) {
			r.t.Errorf("acknowledged decision lost: %s was %s, and the log has %+v", a.request, a.outcome, records)
		}
	}
}

// checkOutput reports whether a command says that it decided a request. It finds a batch
// that is silent about one, or that says of a decision that stands that it was not made.
func (r *round) checkOutput(a attempt, records []model.Record) (acknowledged bool) {
	output := a.process.Wait()
	acknowledged = strings.Contains(output.Stdout, fmt.Sprintf("%s %s: ", a.outcome, a.request))
	complained := output.Code == 1 && (!a.inBatch || strings.Contains(output.Stderr, fmt.Sprintf("agenttui: %s: ", a.request)))
	if wasKilled := r.victim == operator && output.Code != 0 && output.Code != 1; acknowledged == complained && !wasKilled {
		r.t.Errorf("a command does not say once what came of %s: %+v", a.request, output)
	}
	// Only a denial's reason shows which command a record comes from.
	if a.reason != "" && strings.Contains(output.Stderr, fmt.Sprintf("request %s was not decided", a.request)) && slices.ContainsFunc(records, a.made) {
		r.t.Errorf("a decision that failed is in the log: %+v", output)
	}
	return acknowledged
}

// checkTold compares what the agent heard with the record, which may be empty.
func (r *round) checkTold(command string, record model.Record) {
	decision := meaning[record.Outcome]
	reachable := r.victim != agent && r.victim != sender
	if decision != toldNothing && reachable {
		r.scene.Eventually(func() error {
			return scene.Unless(r.asker.told(command) != toldNothing, "decision lost: the agent never heard of %+v", record)
		})
	}
	heard := r.asker.told(command)
	byHost := slices.Contains(r.hostSaid[command], heard)
	if (heard == toldAllow || heard == toldDeny) && heard != decision && !byHost {
		r.t.Errorf("invented decision: the agent was told %q of %s, and the log has %+v", heard, command, record)
	}
	if decision == toldNothing || heard == decision || !reachable {
		return
	}
	// Guard does not wait for a bridge that is dead or slow, and a hook gives up on
	// one. The record must then say that the decision is not what took effect.
	r.scene.WantRecord("that the decision on "+command+" was overtaken", func(now model.Record) bool {
		overtaken := (byHost && now.Correction != "") || now.Host == model.HostLost || (r.route == model.RouteHook && heard == toldFailure)
		return now.Request == record.Request && overtaken && !now.Delivered
	})
}

// checkAfterCrash finds an ending that a restart forgets or changes.
func (r *round) checkAfterCrash(records []model.Record) {
	r.scene.Bridge().Kill()
	r.restartBridge()
	clear(r.shown)
	r.scene.Eventually(r.bridgeIsUp)
	after := r.scene.Log()
	for _, record := range records {
		if _, open := r.shown[record.Request]; open {
			r.t.Errorf("after a crash, %+v is open again", record)
		}
		if !slices.ContainsFunc(after, func(now model.Record) bool {
			return now.Request == record.Request && now.Outcome == record.Outcome && now.Actor == record.Actor
		}) {
			r.t.Errorf("after a crash, %+v became one of %+v", record, after)
		}
	}
}
