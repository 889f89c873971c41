package steer

import (
	"cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser/answer"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

func interrupting() stop {
	return stop{
		binding: Interrupt, verb: "Interrupt", past: "Interrupted", method: (*bridgeclient.Client).Interrupt, whyNot: whyNotInterrupt,
		note: "The turn ends where it stands, as if you had stopped it in its pane. The session stays open.",
	}
}

// whyNotInterrupt leaves a quarantined session to its bridge, which alone knows whether it works.
func whyNotInterrupt(env *screen.Env, row *rowset.Row) string {
	var why string
	switch request := row.FirstRequest(); {
	case request != nil && request.Answerable:
		why = "It waits for an answer; press " + env.Keys.ToPress(answer.DenyStop) + " to deny and stop, or " + env.Keys.ToPress(answer.Deny) + " to deny"
	case row.Alive && (request != nil || row.State == model.StateWaiting):
		why = "It waits for an answer in its pane or editor, where an interrupt would refuse in your name"
	case !row.State.AtWork() && row.State != model.StateQuarantined:
		why = "Only a working session can be interrupted"
	}
	return cmp.Or(whyNotSteer(env, row), why, row.Cannot.Interrupt)
}

// OfferInterrupt says that the agent of a session that has just been quarantined runs on. While the
// notice shows, the key that interrupts is for that session. No other key changes its meaning.
func OfferInterrupt(env *screen.Env, name string, row *rowset.Row) {
	words := name + ": quarantined, but its agent runs on"
	if whyNotInterrupt(env, row) != "" {
		env.Notice.Warn(words)
		return
	}
	env.Notice.Offer(words+". Press "+env.Keys.ToPress(Interrupt)+" to interrupt it", row.Ref())
}

// offeredAction returns the action for the session of an offer that stands. It is off, and never for another row, if that session has gone.
func offeredAction(env *screen.Env) (action screen.Action, offered bool) {
	id := env.Notice.Offered()
	if id == nil {
		return action, false
	}
	row := env.Store.Rows.Find(*id)
	if row == nil {
		return screen.Action{Binding: Interrupt, Off: "That session has gone"}, true
	}
	return interrupting().actionOn(env, row, cmp.Or(env.Store.WhyStale(row), whyNotInterrupt(env, row)), func() {}), true
}
