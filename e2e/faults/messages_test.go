package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// typingSpan is about as long as it takes to paste a message, see it in the pane and press Enter.
const typingSpan = 250 * time.Millisecond

func TestMessages(t *testing.T) {
	playMessageRounds(t, (*rounds+2)/3, func(seed int) messagePlan { return newMessagePlan(seed, messageVictim(seed)) })
}

// messagePlan is a round in which messages are queued for a working session, whose turn then ends.
type messagePlan struct {
	plan
	// typed gives the session a pane, and has its turns end with no hook that could take a message.
	typed bool
	// queued is how many messages wait before the first step.
	queued int
}

// messageVictim gives each to two seeds in a row: one whose messages go by hook, and one whose are typed.
func messageVictim(seed int) party { return []party{bridge, sender, agent, nobody}[seed/2%4] }

func newMessagePlan(seed int, victim party) messagePlan {
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	p, length := messagePlan{plan: plan{victim: victim}, typed: seed%2 == 1, queued: 1 + random.IntN(2)}, span
	if p.typed {
		length = typingSpan
	}
	moment := func() time.Duration { return time.Duration(random.Int64N(int64(length))).Round(time.Microsecond) }
	p.steps = []step{{action: endTurn}}
	fault := moment()
	// A hook has a message for about a millisecond, so most rounds hold it there until the fault has struck.
	switch {
	case p.typed:
		p.steps = append(p.steps, step{action: awaitTake})
	case seed/8%3 != 2:
		fault += span
		p.steps = append(p.steps, step{action: awaitTake}, step{action: freezeHook}, step{at: fault + moment(), action: thawHook})
	default:
		fault /= 4
	}
	for range random.IntN(3) {
		p.steps = append(p.steps, step{at: moment(), action: send})
	}
	switch victim {
	case nobody:
		p.steps = append(p.steps, step{at: fault, action: stall})
	case bridge:
		p.steps = append(p.steps, step{at: fault, action: kill}, step{at: fault + moment(), action: restart})
	default:
		p.steps = append(p.steps, step{at: fault, action: kill})
	}
	p.plan = p.with()
	return p
}

type messageRound struct {
	*round
	typed  bool
	claude *scene.Claude
	pane   *scene.Pane
	// transcript outlasts the agent. printed has what its hooks wrote, in the rounds that kill it.
	transcript, printed string
	// stopOver is closed once the turn's end is over, and stopHook leads the process group of its hook.
	stopOver <-chan struct{}
	stopHook *scene.Process
	// sends are the runs of `agenttui send`, by their texts.
	sends map[string]*scene.Process
}

func playMessageRounds(t *testing.T, count int, planOf func(seed int) messagePlan) {
	playSeeds(t, count, "messages", func(t *testing.T, seed int) []string { return playMessages(t, planOf(seed)) })
}

func playMessages(t *testing.T, p messagePlan) (endings []string) {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("typed %v, killing %s, %d queued: %v", p.typed, p.victim, p.queued, p.steps)
		}
	})
	s := scene.New(t)
	r := &messageRound{round: &round{plan: p.plan, t: t, scene: s}, typed: p.typed, sends: map[string]*scene.Process{}}
	r.startBridge()
	r.startAgent()
	for range p.queued {
		r.mustSend()
	}
	began := time.Now()
	for _, step := range p.steps {
		time.Sleep(time.Until(began.Add(step.at)))
		if r.take(step); step.action == awaitTake {
			began = time.Now()
		}
	}
	acknowledged := map[string]bool{}
	for text, process := range r.sends {
		acknowledged[text] = process.Wait().Code == 0
	}
	if r.stopOver != nil {
		<-r.stopOver
	}

	// What a crash brings back into the queue would be delivered now.
	r.emptyQueue()
	r.bridge = s.Bridge()
	r.bridge.Kill()
	r.restartBridge()
	r.emptyQueue()
	for text, taken := range acknowledged {
		endings = append(endings, r.checkMessage(text, taken))
	}
	return endings
}

func (r *messageRound) startAgent() {
	s := r.scene
	s.Install()
	if r.victim == agent && !r.typed {
		r.copyWhatHooksPrint()
	}
	if r.typed {
		r.pane = s.Tmux().Window("billing")
		r.claude = r.pane.Claude("claude")
		r.claude.WantPane(r.pane, model.SourceTerminal)
	} else {
		r.claude = s.Claude("billing")
	}
	r.claude.Prompt("build it").WantState(model.StateWorking)
	r.transcript = r.claude.Status().Transcript
}

// copyWhatHooksPrint keeps what an agent was given, and had no time to write down.
func (r *messageRound) copyWhatHooksPrint() {
	s := r.scene
	s.Need("tee")
	r.printed = filepath.Join(s.Dir, "printed")
	settings := filepath.Join(s.Home, scene.HookFiles["claude"])
	// With its output gone, tee would die before it had written the file.
	s.WriteFile(settings, regexp.MustCompile(`(?m)"command": "(.*)"`).ReplaceAllString(s.ReadFile(settings), `"command": "{ $1; } | { trap '' PIPE; tee -a `+r.printed+`; }"`))
}

// send returns a text that is part of no other.
func (r *messageRound) send() (text string) {
	text = fmt.Sprintf("note-%d.", len(r.sends))
	r.sends[text] = r.scene.Start("agenttui", "send", string(r.claude.ID()), text)
	return text
}

func (r *messageRound) mustSend() (text string) {
	text = r.send()
	if output := r.sends[text].Wait(); output.Code != 0 {
		r.t.Fatalf("send %s: %+v", text, output)
	}
	return text
}

func (r *messageRound) take(step step) {
	switch {
	case step.action == send:
		r.send()
	case step.action == endTurn:
		r.endTurn()
	case step.action == awaitTake:
		r.awaitTake()
	case step.action == freezeHook:
		r.signalStopHook(syscall.SIGSTOP)
	case step.action == thawHook:
		r.signalStopHook(syscall.SIGCONT)
	case step.action == kill && r.victim == agent:
		r.mustSend() // so that there is one that no delivery has taken
		r.claude.Kill()
	case step.action == kill && r.victim == sender:
		r.killHooks()
	default:
		r.round.take(step)
	}
}

func (r *messageRound) endTurn() {
	if r.typed {
		r.claude.Fail("rate_limit")
		return
	}
	r.stopOver = r.claude.StopAsync("Built.")
	r.scene.Eventually(func() error {
		hooks := r.claude.Status().Hooks
		last := hooks[len(hooks)-1]
		r.stopHook = r.scene.Process(last.PID)
		return scene.Unless(last.Event == "Stop", "no Stop hook has begun")
	})
}

func (r *messageRound) isStopOver() bool {
	select {
	case <-r.stopOver:
		return true
	default:
		return false
	}
}

// awaitTake returns as the bridge writes that a delivery has messages. It only aims the fault, so it does not mind missing that.
func (r *messageRound) awaitTake() {
	const patience, interval = 2 * time.Second, 200 * time.Microsecond
	for began := time.Now(); time.Since(began) < patience && !r.isStopOver(); time.Sleep(interval) {
		files, _ := filepath.Glob(filepath.Join(r.scene.State, "messages", "*"))
		for _, file := range files {
			if data, _ := os.ReadFile(file); strings.Contains(string(data), `"delivery"`) {
				return
			}
		}
	}
}

func (r *messageRound) signalStopHook(signal syscall.Signal) {
	if r.stopHook.Alive() {
		_ = syscall.Kill(-r.stopHook.PID, signal)
	}
}

func (r *messageRound) killHooks() {
	for _, hook := range r.claude.Status().Hooks {
		if !hook.Exited && hook.PID != 0 {
			_ = syscall.Kill(-hook.PID, syscall.SIGKILL)
		}
	}
}

// emptyQueue returns once no message waits. None overtakes another, so a live agent is sent one more, and ends turns until it has that.
func (r *messageRound) emptyQueue() {
	s := r.scene
	s.Eventually(r.bridgeIsUp)
	if r.claude.Alive() {
		last := r.mustSend()
		s.Eventually(func() error {
			switch row := r.row(); {
			case r.timesHeard(last) > 0:
				return nil
			case !r.typed:
				r.claude.Prompt("go on").Stop("Built.")
			case row.State == model.StateWorking:
				r.claude.Fail("rate_limit")
			}
			return fmt.Errorf("message lost: %s never came, and the row has %+v", last, r.row().Queued)
		})
	}
	s.Eventually(func() error {
		left := r.row().Queued
		return scene.Unless(!slices.ContainsFunc(left, func(m model.Message) bool { return m.State == model.MessageQueued }), "still queued: %+v", left)
	})
}

// row is the zero one if the session has gone.
func (r *messageRound) row() model.Session {
	for _, row := range r.scene.WantRows("any rows", func([]model.Session) bool { return true }) {
		if row.ID == r.claude.ID() {
			return row
		}
	}
	return model.Session{}
}

func (r *messageRound) timesHeard(text string) int {
	return strings.Count(r.scene.ReadFile(r.transcript), text)
}

// checkMessage finds one that was delivered twice, or lost without a word, and returns how it ended.
func (r *messageRound) checkMessage(text string, acknowledged bool) (ending string) {
	heard, word := r.timesHeard(text), r.wordOn(text)
	switch {
	case heard > 1 || strings.Count(r.handedOver(), text) > 1:
		r.t.Errorf("delivered twice: %s\n%s%s", text, r.scene.ReadFile(r.transcript), r.handedOver())
	case heard == 1:
		return strings.TrimSuffix("heard and "+word, " and ")
	case word != "":
		return word
	case !acknowledged && r.sends[text].Wait().Stderr != "":
		return "refused"
	case (r.victim == agent || r.victim == sender) && strings.Contains(r.handedOver(), text):
		return "handed to the killed " + string(r.victim) // the bridge cannot tell this from a death just after the reading
	default:
		r.t.Errorf("lost without a word: %s is not in the transcript, on the row or in the log", text)
	}
	return "wrong"
}

// wordOn returns what the person is told of a message that the agent is not known to have.
func (r *messageRound) wordOn(text string) string {
	for _, message := range r.row().Queued {
		if message.Text == text && message.Reason != "" {
			return string(message.State) + " on the row"
		}
	}
	for _, record := range r.scene.Log("--full", "--outcome", string(model.Undelivered)) {
		if record.Input != nil && record.Input.Text == text && record.Reason != "" {
			return "in the log"
		}
	}
	return ""
}

// handedOver returns all that hooks have printed, or that a dead agent had shown at its prompt.
func (r *messageRound) handedOver() string {
	switch {
	case r.claude.Alive():
		var printed strings.Builder
		for _, hook := range r.claude.Status().Hooks {
			printed.WriteString(hook.Stdout)
		}
		return printed.String()
	case r.typed:
		return r.pane.Do("capture-pane", "-p", "-J", "-S", "-")
	default:
		return r.scene.ReadFile(r.printed)
	}
}
