package faults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

const (
	approve    action = "approve"
	deny       action = "deny"
	edit       action = "edit"
	hostAllows action = "host allows"
	hostDenies action = "host denies"
)

// batchSeparator joins the commands of a step that answers several at once.
const batchSeparator = ", "

// requests is the kind of round in which an agent asks by one of these routes, and answers race.
type requests struct {
	routes                            []model.Route
	withRules, withBatches, withEdits bool
	// fromPage has a phone answer too.
	fromPage bool
}

type requestRound struct {
	*round
	requests
	route model.Route
	// asked are the commands that the agent asks about.
	asked []string
	// early starts the steps without waiting for the requests to reach the bridge.
	early bool
	// rules are written before the bridge starts if ruledFromStart, and otherwise by a step.
	rules          []model.Rule
	ruledFromStart bool

	asker asker
	// shown maps each request that was ever seen on a row to its command.
	shown    map[model.RequestID]string
	attempts []attempt
	// hostSaid is what the editor answered to each command.
	hostSaid map[string]told
}

func (k requests) play(base *round) []string {
	r := &requestRound{round: base, requests: k, shown: map[model.RequestID]string{}, hostSaid: map[string]told{}}
	r.makePlan()
	r.t.Logf("by %s, early %v, rules %v", r.route, r.early, r.rules)
	r.addActions()
	s := r.scene
	s.Configure(`orphan_after = "200ms"`)
	if r.ruledFromStart {
		r.writeRules()
	}
	r.startBridge()
	r.asker = ask(r.round, r.route, r.asked)
	if !r.early {
		s.Eventually(r.allShown)
	}
	if r.fromPage {
		r.openTabs()
	}
	r.takeSteps()
	for _, a := range r.attempts {
		a.wait()
	}
	r.leaveFailingDisk()
	// Only now, or on a busy machine the requests would be over before the answers came.
	s.Configure(`orphan_after = "200ms"`, `request_timeout = "1500ms"`)
	s.Eventually(r.atRest)
	r.answerTooLate()

	records := s.Log()
	r.check(records)
	r.checkAfterCrash(records)
	return endingsOf(records)
}

func (r *requestRound) makePlan() {
	p := &r.plan
	r.route, r.early = oneOf(p, r.routes...), !r.fromPage && !r.withBatches && p.random.IntN(5) == 0
	answers, victims := []action{approve, deny}, []party{bridge, agent, operator, nobody}
	if r.route != model.RouteAgentState {
		victims = slices.Insert(victims, 1, sender)
	}
	if hasHost(r.route) {
		answers, victims = append(answers, hostAllows, hostDenies), slices.Insert(victims, 2, host)
	}
	if r.withEdits {
		answers = append(answers, edit, edit, edit)
	}
	if r.fromPage {
		answers, victims = []action{approve, tapApprove, tapApprove, tapDeny, tapDeny}, []party{web, bridge, connection, nobody}
	}
	for i := range 3 {
		r.asked = append(r.asked, fmt.Sprintf("make target-%d", i))
		for range p.random.IntN(4) { // with none, it is left to time out
			p.add(p.moment(span), oneOf(p, answers...), r.asked[i])
		}
	}
	if r.withRules {
		r.planRules()
	}
	if r.withBatches {
		p.add(p.moment(span), approve, strings.Join(r.asked, batchSeparator))
		p.add(p.moment(span), deny, strings.Join(r.asked, batchSeparator))
	}
	p.chooseVictim(victims...)
	p.addFaults(p.moment(span))
}

func (r *requestRound) addActions() {
	for _, answer := range []action{approve, deny, edit} {
		r.actions[answer] = func(commands string) { r.decide(answer, commands) }
	}
	for answer, meaning := range map[action]told{hostAllows: toldAllow, hostDenies: toldDeny} {
		r.actions[answer] = func(command string) {
			if r.hostSaid[command] == toldNothing && r.asker.answerInEditor(command, meaning) {
				r.hostSaid[command] = meaning
			}
		}
	}
	r.actions[writeRules] = func(string) { r.writeRules() }
}

// answerTooLate has the editor contradict each decision, as one does that leaves its dialog up. The agent must not hear that.
func (r *requestRound) answerTooLate() {
	for _, command := range r.asked {
		contrary := map[told]told{toldAllow: toldDeny, toldDeny: toldAllow}[r.asker.told(command)]
		if hasHost(r.route) && r.hostSaid[command] == toldNothing && contrary != toldNothing {
			r.asker.answerInEditor(command, contrary)
		}
	}
}

// look notes the open requests, and returns how many there are.
func (r *requestRound) look() (open int, err error) {
	snapshot, err := scene.Query(r.scene, (*bridgeclient.Client).Snapshot)
	for _, row := range snapshot.Sessions {
		for _, request := range row.Requests {
			r.shown[request.ID] = commandIn(request.Summary)
			open++
		}
	}
	return open, err
}

func commandIn(summary string) string {
	_, command, _ := strings.Cut(summary, ": ")
	return command
}

func commandOf(record model.Record) string { return commandIn(record.Summary) }

func (r *requestRound) requestFor(command string) model.RequestID {
	for id, shown := range r.shown {
		if shown == command {
			return id
		}
	}
	return ""
}

// allShown excuses a request that is over already, as on a loaded machine it can be.
func (r *requestRound) allShown() error {
	if _, err := r.look(); err != nil {
		return err
	}
	for _, command := range r.asked {
		if r.requestFor(command) == "" && r.asker.told(command) == toldNothing && !r.hasRecord(command) {
			return fmt.Errorf("%s never showed", command)
		}
	}
	return nil
}

func (r *requestRound) hasRecord(command string) bool {
	records, _ := r.history() // the caller tries again
	return slices.ContainsFunc(records, func(record model.Record) bool { return commandOf(record) == command })
}

// atRest is what "no request never ends" means: none is open, all that were
// seen are on record, and an agent that has no other prompt has its answers.
func (r *requestRound) atRest() error {
	if err := r.bridgeIsUp(); err != nil {
		return err
	}
	for _, command := range r.asked {
		leftToHost := hasHost(r.route) && r.victim != host && r.hostSaid[command] == toldNothing && r.hasRecord(command)
		if r.asker.told(command) == toldNothing && r.asker.agent.Alive() && !leftToHost {
			return fmt.Errorf("the agent still waits to hear about %s", command)
		}
	}
	if open, err := r.look(); open > 0 || err != nil {
		return fmt.Errorf("%d requests are still open (%w)", open, err)
	}
	records, err := r.history()
	if err != nil {
		return err
	}
	for id, command := range r.shown {
		if !r.losesUnwritten() && !slices.ContainsFunc(records, func(record model.Record) bool { return record.Request == id }) {
			return fmt.Errorf("request %s for %s went away with no record", id, command)
		}
	}
	return nil
}
