package faults

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	// span is the time in which most steps fall: about as long as a decision
	// takes to get from a new process to the agent.
	span = 60 * time.Millisecond
	// stallTime outlasts a sender's patience with the bridge.
	stallTime = 500 * time.Millisecond
	// fullTime outlasts the wait for an edit of the rules to be noticed.
	fullTime = 300 * time.Millisecond
)

type party string

const (
	nobody     party = "nobody"
	bridge     party = "the bridge"
	operator   party = "the commands" // all that are running at that moment
	sender     party = "the sender"   // the hook, guard, the MCP server or the ACP proxy
	agent      party = "the agent"
	host       party = "the host"
	web        party = "web"
	connection party = "the page's connections"
)

type disk string

const (
	soundDisk   disk = "sound"
	slowDisk    disk = "slow"    // each sync of the first bridge takes long
	fullDisk    disk = "full"    // for a while, none of its writes succeeds
	failingDisk disk = "failing" // its writes succeed, and some or all of its syncs do not
)

// action is what a step does. These are common to all kinds, and each kind has more.
type action string

const (
	kill     action = "kill"
	restart  action = "restart the bridge"
	stall    action = "stall the bridge"
	fillDisk action = "fill the disk"
	freeDisk action = "free the disk"
	// aim waits for the moment that matters to a kind. Later steps are timed from its end.
	aim action = "aim"
)

type step struct {
	at     time.Duration
	action action
	// on is what the step is about, such as a command.
	on string
}

func (s step) String() string { return fmt.Sprintf("%v %s %s;", s.at, s.action, s.on) }

// plan is what a seed decides for a round of any kind.
type plan struct {
	random *rand.Rand
	// turn counts the earlier rounds of the same kind.
	turn   int
	disk   disk
	victim party
	// steps are in the order of their times.
	steps []step
}

func newPlan(seed, turn int) plan {
	return plan{random: rand.New(rand.NewPCG(uint64(seed), 0)), turn: turn, disk: disks[turn%len(disks)]}
}

func oneOf[T any](p *plan, choices ...T) T { return choices[p.random.IntN(len(choices))] }

func (p *plan) moment(within time.Duration) time.Duration {
	return time.Duration(p.random.Int64N(int64(within))).Round(time.Microsecond)
}

func (p *plan) add(at time.Duration, action action, on string) {
	p.steps = append(p.steps, step{at, action, on})
	slices.SortStableFunc(p.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
}

// chooseVictim takes them in turn, shifted so that each meets every disk.
func (p *plan) chooseVictim(victims ...party) {
	p.victim = victims[(p.turn/len(disks)+p.turn%len(disks))%len(victims)]
}

// addFaults plans the victim's death at a time, and the filling of the disk before it.
// A bridge that is not to be killed may be stalled, and is sure to be if nobody dies.
func (p *plan) addFaults(at time.Duration) {
	if p.disk == fullDisk {
		p.add(oneOf(p, 0, at/2, at), fillDisk, "")
		p.add(at+fullTime, freeDisk, "")
	}
	switch p.victim {
	case nobody:
		p.add(at, stall, "")
	case bridge:
		p.add(at, kill, "")
		p.add(at+p.moment(span), restart, "")
	default:
		p.add(at, kill, "")
		if p.random.IntN(3) == 0 {
			p.add(p.moment(at+span), stall, "")
		}
	}
}

// losesUnwritten reports whether the bridge dies while it may hold what the disk has refused.
func (p *plan) losesUnwritten() bool {
	return p.disk == failingDisk || (p.disk == fullDisk && p.victim == bridge)
}
