package faults

import (
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/e2e/scene"
)

// fullTime outlasts the wait for an edit of the rules to be noticed.
const fullTime = 300 * time.Millisecond

func TestRulesAndBatchesOnAFullDisk(t *testing.T) {
	playRounds(t, (*rounds+5)/6, func(seed int) plan {
		p := newRulePlan(seed)
		// What cannot be written is lost with the bridge, which would hide the decisions that matter here.
		p.victim, p.steps = nobody, slices.DeleteFunc(p.steps, func(s step) bool { return s.action == kill || s.action == restart })
		return p.with(step{at: time.Duration(seed%3) * span / 3, action: fillDisk}, step{at: fullTime, action: freeDisk})
	})
}

// Here a kill is likely to fall between a decision's reservation and its sync.
func TestRulesAndBatchesOnASlowDisk(t *testing.T) {
	playRounds(t, (*rounds+5)/6, func(seed int) plan {
		p := newRulePlan(seed)
		p.slowSync = span
		return p
	})
}

func TestMessagesOnAFullDisk(t *testing.T) {
	playMessageRounds(t, (*rounds+11)/12, func(seed int) messagePlan {
		p := newMessagePlan(seed, nobody)
		// Before the turn ends, the delivery cannot be noted. After it has begun, its end cannot.
		p.plan = p.with(step{at: time.Duration(seed/2%2)*(span+1) - 1, action: fillDisk}, step{at: typingSpan + fullTime, action: freeDisk})
		return p
	})
}

// Here the hook is sure to wait for the sync, and so to be frozen before it has the message.
func TestMessagesOnASlowDisk(t *testing.T) {
	playMessageRounds(t, (*rounds+5)/6, func(seed int) messagePlan {
		p := newMessagePlan(seed, messageVictim(seed))
		p.slowSync = span / 2
		return p
	})
}

// limitDisk sets a limit on file size, which fails every write as a full disk does, and needs no privilege.
func limitDisk(t *testing.T, bridge *scene.Process, full bool) {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}
	if full {
		limit.Cur = 0
	}
	if err := unix.Prlimit(bridge.PID, unix.RLIMIT_FSIZE, &limit, nil); err != nil {
		t.Fatal(err)
	}
}
