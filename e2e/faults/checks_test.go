package faults

import (
	"slices"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// meaningOf returns what an agent should hear of a record, if that is a decision.
func meaningOf(record model.Record) told {
	switch record.Outcome {
	case model.Approved:
		return toldToRun(commandOf(record), record.EditedCommand)
	case model.Denied:
		return toldDeny
	default:
		return toldNothing
	}
}

func (r *requestRound) check(records []model.Record) {
	byCommand := map[string]model.Record{}
	for _, record := range records {
		if first, again := byCommand[commandOf(record)]; again {
			r.t.Errorf("a request ended twice:\n%+v\n%+v", first, record)
		}
		byCommand[commandOf(record)] = record
		r.checkCause(record)
	}
	r.checkAcknowledged(records)
	for _, command := range r.asked {
		r.checkTold(command, byCommand[command])
	}
}

// checkCause finds an outcome that nothing in the round could have caused.
func (r *requestRound) checkCause(record model.Record) {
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
		caused = r.victim == sender || r.victim == host || r.victim == bridge || r.disk == failingDisk || r.route == model.RouteHook
	case model.Withdrawn:
		// If the loss of the host went unwritten with its bridge, the next one knows only that the turn has ended.
		caused = r.victim == host && r.losesUnwritten()
	case model.Orphaned:
		caused = !r.asker.agent.Alive()
	case model.AnsweredElsewhere:
		caused = r.hostSaid[commandOf(record)] != toldNothing
	default:
	}
	if !caused || record.Delivered || record.Actor == model.ActorUser {
		r.t.Errorf("the log names a false cause: %+v", record)
	}
}

// checkAcknowledged finds an operator that was told one thing of its answer, while the log says another.
func (r *requestRound) checkAcknowledged(records []model.Record) {
	winners := map[model.RequestID]bool{}
	for _, a := range r.attempts {
		switch stands := slices.ContainsFunc(records, a.made); a.wait() {
		case toldDone:
			if winners[a.request] {
				r.t.Errorf("request %s ended twice: two decisions were acknowledged", a.request)
			}
			if winners[a.request] = true; !stands {
				r.t.Errorf("acknowledged decision lost: %+v, and the log has %+v", a, records)
			}
		case toldNotDone:
			// Only a reason or an edit shows which attempt a record comes from.
			if stands && a.reason+a.edited != "" {
				r.t.Errorf("a decision that failed is in the log: %+v", a)
			}
		case toldUnsure:
		}
	}
}

// checkTold compares what the agent heard with the record, which may be empty.
func (r *requestRound) checkTold(command string, record model.Record) {
	decision := meaningOf(record)
	reachable := r.victim != agent && r.victim != sender
	if decision != toldNothing && reachable {
		r.scene.Eventually(func() error {
			return scene.Unless(r.asker.told(command) != toldNothing, "decision lost: the agent never heard of %+v", record)
		})
	}
	heard := r.asker.told(command)
	byHost := heard != toldNothing && heard == r.hostSaid[command]
	if heard != toldNothing && heard != toldFailure && heard != decision && !byHost {
		r.t.Errorf("invented decision: the agent was told %q of %s, and the log has %+v", heard, command, record)
	}
	if decision == toldNothing || heard == decision || !reachable {
		return
	}
	// A proxy does not wait for a bridge that is dead or slow, and a hook gives up on
	// one. The record must then say that the decision is not what took effect.
	r.scene.WantRecord("that the decision on "+command+" was overtaken", func(now model.Record) bool {
		overtaken := (byHost && now.Correction != "") || now.Host == model.HostLost || (r.route == model.RouteHook && heard == toldFailure)
		return now.Request == record.Request && overtaken && !now.Delivered
	})
}

// checkAfterCrash finds an ending that a restart forgets or changes.
func (r *requestRound) checkAfterCrash(records []model.Record) {
	r.crash()
	clear(r.shown)
	if _, err := r.look(); err != nil {
		r.t.Fatal(err)
	}
	after := r.scene.Log()
	for _, record := range records {
		if _, open := r.shown[record.Request]; open {
			r.t.Errorf("after a crash, %+v is open again", record)
		}
		if !slices.ContainsFunc(after, func(now model.Record) bool {
			return now.Request == record.Request && now.Outcome == record.Outcome && now.Actor == record.Actor && now.EditedCommand == record.EditedCommand
		}) {
			r.t.Errorf("after a crash, %+v became one of %+v", record, after)
		}
	}
}
