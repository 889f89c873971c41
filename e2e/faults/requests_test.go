package faults

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

var (
	rounds    = flag.Int("rounds", 48, "how many rounds to run")
	firstSeed = flag.Int("seed", 0, "the seed of the first round")
	atOnce    = flag.Int("at-once", 8, "how many rounds to run side by side")
)

func TestFaults(t *testing.T) { playRounds(t, *rounds, newPlan) }

func playRounds(t *testing.T, count int, planOf func(seed int) plan) {
	playSeeds(t, count, "requests", func(t *testing.T, seed int) (endings []string) {
		for _, record := range play(t, planOf(seed)) {
			endings = append(endings, fmt.Sprint(record.Outcome, " by ", record.Actor))
		}
		return endings
	})
}

// playSeeds plays a round for each seed, and logs how often things ended in each way.
func playSeeds(t *testing.T, count int, things string, playSeed func(t *testing.T, seed int) (endings []string)) {
	var workers sync.WaitGroup
	var mu sync.Mutex
	endings := map[string]int{}
	seeds := make(chan int)
	// Rounds mostly wait, so more run at once than t.Parallel would allow.
	for range *atOnce {
		workers.Go(func() {
			for seed := range seeds {
				t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
					ended := playSeed(t, seed)
					mu.Lock()
					defer mu.Unlock()
					for _, ending := range ended {
						endings[ending]++
					}
				})
			}
		})
	}
	for i := range count {
		seeds <- *firstSeed + i
	}
	close(seeds)
	workers.Wait()
	t.Logf("%s ended as: %v", things, endings)
}

// attempt is what one run of `agenttui approve` or `agenttui deny` says to one request.
type attempt struct {
	request model.RequestID
	outcome model.Outcome
	// reason is unique to a denial.
	reason  string
	process *scene.Process
	// inBatch says that the run names other requests too.
	inBatch bool
}

type round struct {
	plan
	t      *testing.T
	scene  *scene.Scene
	bridge *scene.Process
	asker  asker

	// shown maps each request that was ever seen on a row to its command.
	shown    map[model.RequestID]string
	attempts []attempt
	// hostSaid is what the editor answered to each command.
	hostSaid map[string][]told
}

func play(t *testing.T, p plan) []model.Record {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("by %s, killing %s, early %v, keep-open %v, rules %v: %v", p.route, p.victim, p.early, p.keepOpen, p.rules, p.steps)
		}
	})
	s := scene.New(t)
	s.Configure(`request_timeout = "1500ms"`, `orphan_after = "200ms"`)
	r := &round{plan: p, t: t, scene: s, shown: map[model.RequestID]string{}, hostSaid: map[string][]told{}}
	if p.ruledFromStart {
		r.writeRules()
	}
	r.startBridge()
	r.asker = ask(t, s, p)
	if !p.early {
		s.Eventually(r.allShown)
	}
	began := time.Now()
	for _, step := range p.steps {
		time.Sleep(time.Until(began.Add(step.at)))
		r.take(step)
	}
	s.Eventually(r.atRest)

	records := s.Log()
	r.check(records)
	r.checkAfterCrash(records)
	return records
}

func (r *round) startBridge() {
	if r.slowSync > 0 {
		r.scene.StartBridge(r.scene.SlowDisk(r.slowSync)...)
		r.bridge = r.scene.Bridge()
	} else {
		r.bridge = r.scene.StartBridge()
	}
}

// look notes the open requests, and returns how many there are.
func (r *round) look() (open int, err error) {
	ctx, cancel := context.WithTimeout(r.t.Context(), scene.Patience)
	defer cancel()
	client := r.scene.Client()
	defer client.Close()
	snapshot, err := client.Snapshot(ctx)
	for _, row := range snapshot.Sessions {
		for _, request := range row.Requests {
			r.shown[request.ID] = strings.TrimPrefix(request.Summary, "Bash: ")
			open++
		}
	}
	return open, err
}

func (r *round) requestFor(command string) model.RequestID {
	for id, shown := range r.shown {
		if shown == command {
			return id
		}
	}
	return ""
}

// allShown excuses a request that is over already, as on a loaded machine it can be.
func (r *round) allShown() error {
	if _, err := r.look(); err != nil {
		return err
	}
	for _, command := range r.commands {
		if r.requestFor(command) == "" && r.asker.told(command) == toldNothing && !r.hasRecord(command) {
			return fmt.Errorf("%s never showed", command)
		}
	}
	return nil
}

func (r *round) hasRecord(command string) bool {
	client := r.scene.Client()
	defer client.Close()
	records, _ := client.History(r.t.Context(), model.HistoryFilter{}) // the caller tries again
	return slices.ContainsFunc(records, func(record model.Record) bool { return commandOf(record) == command })
}

func commandOf(record model.Record) string { return strings.TrimPrefix(record.Summary, "Bash: ") }

func (r *round) take(step step) {
	switch step.action {
	case approve, deny:
		r.decide(step)
	case writeRules:
		r.writeRules()
	case fillDisk, freeDisk:
		limitDisk(r.t, r.bridge, step.action == fillDisk)
	case hostAllows:
		r.answerInEditor(step.command, scene.EditorAllows, toldAllow)
	case hostDenies:
		r.answerInEditor(step.command, scene.EditorDenies, toldDeny)
	case restart:
		r.restartBridge()
	case stall:
		r.stallBridge()
	case kill:
		r.kill()
	}
}

func (r *round) stallBridge() {
	r.bridge.Signal(syscall.SIGSTOP)
	time.AfterFunc(stallTime, signaller(r.bridge, syscall.SIGCONT))
}

func (r *round) decide(step step) {
	if r.early {
		_, _ = r.look() // the bridge may be dead
	}
	var ids []string
	for command := range strings.SplitSeq(step.command, batchSeparator) {
		if id := r.requestFor(command); id != "" {
			ids = append(ids, string(id))
		}
	}
	if len(ids) == 0 {
		return
	}
	a := attempt{outcome: model.Approved, inBatch: len(ids) > 1}
	argv := append([]string{"agenttui", string(step.action)}, ids...)
	if step.action == deny {
		a.outcome, a.reason = model.Denied, fmt.Sprint("denial ", len(r.attempts))
		argv = append(argv, "--reason", a.reason)
	}
	a.process = r.scene.Start(argv...)
	for _, id := range ids {
		a.request = model.RequestID(id)
		r.attempts = append(r.attempts, a)
	}
}

func (r *round) answerInEditor(command, answer string, meaning told) {
	if r.asker.answerInEditor(command, answer) {
		r.hostSaid[command] = append(r.hostSaid[command], meaning)
	}
}

func (r *round) kill() {
	switch r.victim {
	case bridge:
		r.bridge.Kill()
	case operator:
		for _, a := range r.attempts {
			killer(a.process)()
		}
	default:
		r.asker.kill[r.victim]()
	}
}

// restartBridge does not mind losing to a sender that starts one too.
func (r *round) restartBridge() {
	r.bridge = r.scene.Launch(scene.Spec{Argv: []string{"agenttui", "bridge"}, Log: r.scene.State + "/bridge.log"})
}

// bridgeIsUp starts another if the last one found the lock still held by the one that was killed.
func (r *round) bridgeIsUp() error {
	_, err := r.look()
	if err != nil && !r.bridge.Alive() {
		r.restartBridge()
	}
	return err
}

// atRest is what "no request never ends" means: none is open, all that were
// seen are on record, and an agent that has no other prompt has its answers.
func (r *round) atRest() error {
	if err := r.bridgeIsUp(); err != nil {
		return err
	}
	for _, command := range r.commands {
		leftToHost := r.route == model.RouteGuard && r.victim != host && len(r.hostSaid[command]) == 0 && r.hasRecord(command)
		if r.asker.told(command) == toldNothing && r.asker.agent.Alive() && !leftToHost {
			return fmt.Errorf("the agent still waits to hear about %s", command)
		}
	}
	if open, err := r.look(); open > 0 || err != nil {
		return fmt.Errorf("%d requests are still open (%w)", open, err)
	}
	records := r.scene.Log()
	for id, command := range r.shown {
		if !slices.ContainsFunc(records, func(record model.Record) bool { return record.Request == id }) {
			return fmt.Errorf("request %s for %s went away with no record", id, command)
		}
	}
	return nil
}
