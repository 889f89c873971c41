package faults

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

const (
	// hookPatience is how long a hook waits for the bridge before it turns to the spool.
	hookPatience = 200 * time.Millisecond

	playTurn   action = "play a turn"
	startStop  action = "begin to end a turn"
	thawBridge action = "thaw the bridge"
)

// lateRound has an agent work on while the bridge is frozen. The bridge wakes about when the last hook gives
// up, so that its event may come both by the socket and by the spool, and the fault strikes as it catches up.
type lateRound struct {
	*round
	claude *scene.Claude
	// said are the turns' last messages, and asked the commands that the agent asked about.
	said, asked    []string
	stopOver       <-chan struct{}
	hooksHadNoRoom bool
}

func playLateEvents(base *round) []string {
	r := &lateRound{round: base}
	p, s := &r.plan, r.scene
	for range p.random.IntN(2) + 1 {
		p.add(0, playTurn, "")
	}
	p.add(0, startStop, "")
	p.add(0, aim, "")
	wake := hookPatience - span/2 + p.moment(2*span)
	p.add(wake, thawBridge, "")
	p.chooseVictim(nobody, bridge, sender, agent)
	p.addFaults(wake - span/6 + p.moment(span/2))

	s.Install()
	r.addActions()
	r.startBridge()
	r.claude = s.Claude("billing").Prompt("build it")
	r.claude.WantState(model.StateWorking)
	waiter := s.Claude("docs").Prompt("write it")
	waiter.WantState(model.StateWorking)
	r.bridge.Signal(syscall.SIGSTOP)
	r.ask(waiter)
	r.takeSteps()
	<-r.stopOver
	s.Eventually(r.bridgeIsUp)

	r.checkLeftWaiting(waiter, r.asked[0])
	endings := r.check()
	r.checkGoesOn()
	return endings
}

func (r *lateRound) addActions() {
	r.actions[playTurn] = func(string) { r.playTurn() }
	r.actions[startStop] = func(string) { r.stopOver = r.claude.StopAsync(r.newMessage()) }
	r.actions[aim] = func(string) {} // the turns before took their time
	r.actions[thawBridge] = func(string) { signaller(r.bridge, syscall.SIGCONT)() }
	r.kills[sender] = func() { killHooks(r.claude) }
	r.kills[agent] = func() { r.claude.Kill() }
	if r.hooksHadNoRoom = r.disk == fullDisk && r.random.IntN(2) == 0; r.hooksHadNoRoom {
		r.denyHooksRoom()
	}
}

// denyHooksRoom fills the disk for the hooks too, from the start until it is freed.
func (r *lateRound) denyHooksRoom() {
	full := filepath.Join(r.scene.Dir, "full")
	r.scene.WriteFile(full, "")
	r.wrapHooks(`[ -e ` + full + ` ] && ulimit -f 0; $1`)
	free := r.actions[freeDisk]
	r.actions[freeDisk] = func(on string) { free(on); os.Remove(full) }
}

func (r *lateRound) newMessage() string {
	r.said = append(r.said, fmt.Sprintf("Turn %d is over.", len(r.said)))
	return r.said[len(r.said)-1]
}

// ask returns once the hook has given up.
func (r *lateRound) ask(claude *scene.Claude) *scene.Call {
	r.asked = append(r.asked, fmt.Sprint("make target-", len(r.asked)))
	return claude.Use(scene.Bash(r.asked[len(r.asked)-1])).WantSilentHook()
}

// playTurn answers a request in the pane, ends the turn and begins the next.
func (r *lateRound) playTurn() {
	r.ask(r.claude).AllowInPane().WantPhase(steer.Ran)
	r.claude.Stop(r.newMessage()).Prompt("go on")
}

// checkLeftWaiting finds a late request, which nobody has answered, that is offered for an answer or has left no trace.
func (r *lateRound) checkLeftWaiting(claude *scene.Claude, command string) {
	if open := r.rowOf(claude.ID()).Requests; len(open) > 0 {
		r.t.Errorf("invented: nobody waits for an answer to %+v", open)
	}
	if r.victim != bridge && !r.hooksHadNoRoom {
		claude.WantRow("its request, waiting", func(row model.Session) bool {
			return row.State == model.StateWaiting && commandIn(row.Summary) == command
		})
		r.scene.WantRecord(command, func(record model.Record) bool { return commandOf(record) == command })
	}
}

// finished returns the last messages of the turns on the Timeline, oldest first.
func (r *lateRound) finished() (messages []string) {
	timeline, err := scene.Query(r.scene, func(c *bridgeclient.Client, ctx context.Context) (model.Timeline, error) { return c.Timeline(ctx, 0) })
	if err != nil {
		r.t.Fatal(err)
	}
	for _, entry := range slices.Backward(timeline.Entries) {
		if entry.Kind == model.TimelineFinished && entry.Message != "" {
			messages = append(messages, entry.Message)
		}
	}
	return messages
}

// check compares the Timeline and the log with what the agent did.
func (r *lateRound) check() (endings []string) {
	finished, records, dropped := r.finished(), r.scene.Log(), r.scene.Dropped()
	kept := slices.DeleteFunc(slices.Clone(r.said), func(message string) bool { return !slices.Contains(finished, message) })
	if !slices.Equal(finished, kept) {
		r.t.Errorf("invented, doubled or out of order: the agent said %q, and the Timeline has %q", r.said, finished)
	}
	seen := map[string]bool{}
	for _, record := range records {
		if command := commandOf(record); seen[command] || !slices.Contains(r.asked, command) || record.Outcome.IsDecision() || record.Actor == model.ActorUser {
			r.t.Errorf("invented or doubled: %+v", record)
		}
		seen[commandOf(record)] = true
	}
	for i, message := range r.said {
		switch {
		case slices.Contains(finished, message):
			endings = append(endings, "turns kept")
		case r.victim == bridge: // a late event is for one launch alone
			endings = append(endings, "turns that went with the bridge")
		case i == len(r.said)-1 && (r.victim == sender || r.victim == agent):
			endings = append(endings, "turns whose end was cut short")
		case r.hooksHadNoRoom && dropped["sender_gone"] > 0:
			endings = append(endings, "turns counted as dropped")
		default:
			r.t.Errorf("lost: the Timeline lacks %q, and has %q; dropped: %v", message, finished, dropped)
		}
	}
	return append(endings, endingsOf(records)...)
}

// checkGoesOn finds a late event that overrides a newer one, or that a restart applies again.
func (r *lateRound) checkGoesOn() {
	if r.claude.Alive() {
		last := r.newMessage()
		r.claude.Prompt("go on").Stop(last).WantRow("its last message", func(row model.Session) bool { return row.State == model.StateDone && row.Message == last })
	}
	r.crash()
	if finished := r.finished(); len(slices.Compact(slices.Sorted(slices.Values(finished)))) != len(finished) {
		r.t.Errorf("doubled by a crash: the Timeline has %q", finished)
	}
}
