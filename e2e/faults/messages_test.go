package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// typingSpan is about as long as it takes to paste a message, see it in the pane and press Enter.
const typingSpan = 250 * time.Millisecond

const (
	send       action = "send a message"
	endTurn    action = "end the turn"
	freezeHook action = "freeze the hook"
	thawHook   action = "thaw the hook"
)

// messages is the kind of round in which messages are queued for a working session, whose turn then ends.
type messages struct {
	// fromPage has a phone send those that meet the fault.
	fromPage bool
}

type messageRound struct {
	*round
	messages
	// typed gives the session a pane, and has its turns end with no hook that could take a message.
	typed  bool
	claude *scene.Claude
	pane   *scene.Pane
	// transcript outlasts the agent. printed has what its hooks wrote, in the rounds that kill it.
	transcript, printed string
	// stopOver is closed once the turn's end is over, and stopHook leads the process group of its hook.
	stopOver <-chan struct{}
	stopHook *scene.Process
	// sends wait for what the sender of each text was told.
	sends map[string]func() report
}

func (k messages) play(base *round) (endings []string) {
	r := &messageRound{round: base, messages: k, sends: map[string]func() report{}}
	r.makePlan()
	r.t.Logf("typed %v", r.typed)
	r.startBridge()
	r.startAgent()
	r.addActions()
	for range 1 + r.random.IntN(2) {
		r.sends[r.send()]()
	}
	r.takeSteps()
	for _, wait := range r.sends {
		wait()
	}
	if r.stopOver != nil {
		<-r.stopOver
	}
	r.leaveFailingDisk()

	// What a crash brings back into the queue would be delivered now.
	r.emptyQueue()
	r.crash()
	r.emptyQueue()
	for text, wait := range r.sends {
		endings = append(endings, r.checkMessage(text, wait()))
	}
	return endings
}

func (r *messageRound) makePlan() {
	p, length := &r.plan, span
	if r.typed = p.random.IntN(2) == 0; r.typed {
		length = typingSpan
	}
	p.add(0, endTurn, "")
	fault := p.moment(length)
	// A hook has a message for about a millisecond, so most rounds hold it there until the fault has struck.
	switch {
	case r.typed:
		p.add(0, aim, "")
	case p.random.IntN(3) > 0:
		fault += span
		p.add(0, aim, "")
		p.add(0, freezeHook, "")
		p.add(fault+p.moment(span), thawHook, "")
	default:
		fault /= 4
	}
	if r.fromPage {
		p.chooseVictim(web, bridge, connection, nobody)
		for range 3 { // a tap is through in a few milliseconds
			p.add(max(0, fault-p.moment(span/6)), send, "")
		}
	} else {
		p.chooseVictim(bridge, sender, agent, nobody, operator)
		for range p.random.IntN(3) {
			p.add(p.moment(length), send, "")
		}
	}
	p.addFaults(fault)
}

func (r *messageRound) addActions() {
	r.actions[send] = func(string) { r.send() }
	r.actions[endTurn] = func(string) { r.endTurn() }
	r.actions[aim] = func(string) { r.awaitTake() }
	r.actions[freezeHook] = func(string) { r.signalStopHook(syscall.SIGSTOP) }
	r.actions[thawHook] = func(string) { r.signalStopHook(syscall.SIGCONT) }
	r.kills[sender] = func() { killHooks(r.claude) }
	r.kills[agent] = func() {
		r.sends[r.send()]() // so that there is one that no delivery has taken
		r.claude.Kill()
	}
	if r.fromPage {
		r.openTabs()
	}
}

// openTabs opens one for each message of the plan, at the session, and has the plan send from those.
func (r *messageRound) openTabs() {
	phone := r.pairPhone()
	var tabs []*scene.Tab
	for _, step := range r.steps {
		if step.action == send {
			tabs = append(tabs, phone.open("session", r.claude.Key().Qualified()))
		}
	}
	r.actions[send] = func(string) {
		text := r.newText()
		r.sends[text], tabs = r.tap(tabs[0], "reply", text), tabs[1:]
	}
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
	// With its output gone, tee would die before it had written the file.
	r.wrapHooks(`{ $1; } | { trap '' PIPE; tee -a ` + r.printed + `; }`)
}

// newText is part of no other.
func (r *messageRound) newText() string { return fmt.Sprintf("note-%d.", len(r.sends)) }

func (r *messageRound) send() (text string) {
	text = r.newText()
	process := r.start("send", string(r.claude.ID()), text)
	r.sends[text] = sync.OnceValue(func() report {
		if process.Wait().Code == 0 {
			return toldDone
		}
		return toldUnsure
	})
	return text
}

func (r *messageRound) mustSend() (text string) {
	if text = r.send(); r.sends[text]() != toldDone {
		r.t.Fatalf("send %s: %+v", text, r.commands[len(r.commands)-1].Output())
	}
	return text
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

// emptyQueue returns once no message waits. None overtakes another, so a live agent is sent one more, and ends
// turns until it has that. One whose sender was cut off may still be on its way, and come behind it.
func (r *messageRound) emptyQueue() {
	s := r.scene
	s.Eventually(r.bridgeIsUp)
	var last string
	if r.claude.Alive() {
		last = r.mustSend()
	}
	s.Eventually(func() error {
		row := r.row()
		waits := slices.ContainsFunc(row.Queued, func(m model.Message) bool { return m.State == model.MessageQueued })
		switch {
		case !waits && (last == "" || r.timesHeard(last) > 0):
			return nil
		case last == "":
		case !r.typed:
			r.claude.Prompt("go on").Stop("Built.")
		case row.State == model.StateWorking:
			r.claude.Fail("rate_limit")
		}
		return fmt.Errorf("message lost or stuck: the last was %q, and the row has %+v", last, row.Queued)
	})
}

func (r *messageRound) row() model.Session { return r.rowOf(r.claude.ID()) }

func (r *messageRound) timesHeard(text string) int {
	return strings.Count(r.scene.ReadFile(r.transcript), text)
}

// checkMessage finds one that was delivered twice, or lost without a word, and returns how it ended.
func (r *messageRound) checkMessage(text string, told report) (ending string) {
	heard, word := r.timesHeard(text), r.wordOn(text)
	switch {
	case heard > 1 || strings.Count(r.handedOver(), text) > 1:
		r.t.Errorf("delivered twice: %s\n%s%s", text, r.scene.ReadFile(r.transcript), r.handedOver())
	case heard == 1:
		return strings.TrimSuffix("heard and "+word, " and ")
	case word != "":
		return word
	case told != toldDone:
		return "not sent"
	case (r.victim == agent || r.victim == sender) && strings.Contains(r.handedOver(), text):
		return "in the hands of " + string(r.victim) // the bridge cannot tell this from a death just after the reading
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
