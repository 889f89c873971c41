package faults

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// span is the time in which a round's steps fall: about as long as a decision
// takes to get from a new process to the agent.
const span = 60 * time.Millisecond

// stallTime outlasts a sender's patience with the bridge, as a slow disk can.
const stallTime = 500 * time.Millisecond

type party string

const (
	nobody   party = "nobody"
	bridge   party = "bridge"
	operator party = "operator" // every command that is deciding at that moment
	sender   party = "sender"   // the hook, guard or the MCP server
	agent    party = "agent"
	host     party = "host"
)

type action string

const (
	approve    action = "approve"
	deny       action = "deny"
	hostAllows action = "host allows"
	hostDenies action = "host denies"
	kill       action = "kill"
	restart    action = "restart the bridge"
	stall      action = "stall the bridge"
	writeRules action = "write the rules"
	fillDisk   action = "fill the disk"
	freeDisk   action = "free the disk"
	send       action = "send a message"
	endTurn    action = "end the turn"
	awaitTake  action = "wait for a delivery to begin"
	freezeHook action = "freeze the hook"
	thawHook   action = "thaw the hook"
)

// batchSeparator joins the commands of a step that answers several at once.
const batchSeparator = ", "

type step struct {
	at      time.Duration
	action  action
	command string
}

func (s step) String() string { return fmt.Sprintf("%v %s %s;", s.at, s.action, s.command) }

// plan is everything that a seed decides.
type plan struct {
	route    model.Route
	victim   party
	commands []string
	// early starts the steps without waiting for the requests to reach the bridge.
	early    bool
	keepOpen bool
	steps    []step

	// rules are written before the bridge starts if ruledFromStart, and otherwise by a step.
	rules          []model.Rule
	ruledFromStart bool
	// slowSync is added to each fsync of the first bridge.
	slowSync time.Duration
}

var routes = []model.Route{model.RouteHook, model.RouteGuard, model.RouteMCP, model.RouteAgentState}

var victims = map[model.Route][]party{
	model.RouteHook:       {bridge, sender, agent, operator, nobody},
	model.RouteGuard:      {bridge, sender, agent, operator, nobody, host},
	model.RouteMCP:        {bridge, sender, agent, operator, nobody},
	model.RouteAgentState: {bridge, agent, operator, nobody},
}

// newPlan takes routes and victims in turn, so that a few dozen rounds meet every pair.
func newPlan(seed int) plan {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	moment := func() time.Duration { return time.Duration(random.Int64N(int64(span))).Round(time.Microsecond) }
	p := plan{route: routes[seed%len(routes)], early: random.IntN(5) == 0, keepOpen: random.IntN(3) == 0}
	p.victim = victims[p.route][seed/len(routes)%len(victims[p.route])]

	answers := []action{approve, deny}
	if p.route == model.RouteGuard {
		answers = append(answers, hostAllows, hostDenies)
	}
	for i := range 1 + random.IntN(3) {
		command := fmt.Sprintf("make target-%d", i)
		p.commands = append(p.commands, command)
		for range random.IntN(4) { // with none, it is left to time out
			p.steps = append(p.steps, step{moment(), answers[random.IntN(len(answers))], command})
		}
	}
	death := moment()
	if p.victim != nobody {
		p.steps = append(p.steps, step{at: death, action: kill})
	}
	if p.victim == bridge {
		p.steps = append(p.steps, step{at: death + moment(), action: restart})
	} else if random.IntN(3) == 0 {
		p.steps = append(p.steps, step{at: moment(), action: stall})
	}
	return p.with()
}

// with returns the plan with these further steps, all in the order of their times.
func (p plan) with(steps ...step) plan {
	p.steps = slices.Concat(p.steps, steps)
	slices.SortStableFunc(p.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	return p
}
