package faults

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

var (
	rounds    = flag.Int("rounds", defaultRounds(), "how many rounds to run, of all kinds together")
	firstSeed = flag.Int("seed", 0, "the seed of the first round")
	atOnce    = flag.Int("at-once", 8, "how many rounds to run side by side")
)

func defaultRounds() int {
	if stress.Wanted() {
		return 3 * len(kinds)
	}
	return len(kinds)
}

// kind is one sort of round. play plans it, plays it and checks it, and returns how each thing in it ended.
type kind struct {
	name string
	play func(*round) (endings []string)
}

// Seeds take the kinds in turn.
var kinds = []kind{
	{"landing", playLanding},
	{"late", playLateEvents},
	{"messages", messages{}.play},
	{"replies", messages{fromPage: true}.play},
	{"requests", requests{routes: []model.Route{model.RouteHook, model.RouteGuard, model.RouteMCP, model.RouteAgentState}}.play},
	{"acp", requests{routes: []model.Route{model.RouteACP}}.play},
	{"rules", requests{routes: allRoutes, withRules: true}.play},
	{"batches", requests{routes: allRoutes, withRules: true, withBatches: true}.play},
	{"edits", requests{routes: editRoutes, withEdits: true}.play},
	{"page", requests{routes: allRoutes, fromPage: true}.play},
}

func TestFaults(t *testing.T) {
	var workers sync.WaitGroup
	counts, seeds := &tally{byKind: map[string]map[string]int{}}, make(chan int)
	// Rounds mostly wait, so more run at once than t.Parallel would allow.
	for range *atOnce {
		workers.Go(func() {
			for seed := range seeds {
				k := kinds[seed%len(kinds)]
				t.Run(fmt.Sprint(k.name, " ", seed), func(t *testing.T) {
					r := newRound(t, newPlan(seed, seed/len(kinds)))
					counts.add(k.name, append(k.play(r), "rounds"))
				})
			}
		})
	}
	for i := range *rounds {
		seeds <- *firstSeed + i
	}
	close(seeds)
	workers.Wait()
	t.Log(counts)
}

// tally counts the endings of each kind, which shows whether the faults struck where they were aimed.
type tally struct {
	mu     sync.Mutex
	byKind map[string]map[string]int
}

func (t *tally) add(kind string, endings []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byKind[kind] == nil {
		t.byKind[kind] = map[string]int{}
	}
	for _, ending := range endings {
		t.byKind[kind][ending]++
	}
}

func (t *tally) String() string {
	var out strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(t.byKind)) {
		fmt.Fprintf(&out, "\n%s:", kind)
		for _, ending := range slices.Sorted(maps.Keys(t.byKind[kind])) {
			fmt.Fprintf(&out, " %d %s;", t.byKind[kind][ending], ending)
		}
	}
	return out.String()
}
