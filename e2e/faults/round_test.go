package faults

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// round is a scene with a bridge, and the means to take a plan's steps in it.
type round struct {
	plan
	t      *testing.T
	scene  *scene.Scene
	bridge *scene.Process
	// A kind adds its own actions and parties to these.
	actions map[action]func(on string)
	kills   map[party]func()
	// commands are those that the operator has started.
	commands []*scene.Process
}

func newRound(t *testing.T, p plan) *round {
	r := &round{plan: p, t: t, scene: scene.New(t)}
	r.kills = map[party]func(){bridge: func() { r.bridge.Kill() }, operator: r.killCommands}
	r.actions = map[action]func(string){
		kill:     func(string) { r.kills[r.victim]() },
		restart:  func(string) { r.restartBridge() },
		stall:    func(string) { r.stallBridge(stallTime) },
		fillDisk: func(string) { limitDisk(t, r.bridge, true) },
		freeDisk: func(string) { limitDisk(t, r.bridge, false) },
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("on a %s disk, killing %s: %v", r.disk, r.victim, r.steps)
		}
	})
	return r
}

func (r *round) takeSteps() {
	began := time.Now()
	for _, step := range r.steps {
		time.Sleep(time.Until(began.Add(step.at)))
		if r.actions[step.action](step.on); step.action == aim {
			began = time.Now()
		}
	}
}

// start starts agenttui as the operator.
func (r *round) start(args ...string) *scene.Process {
	process := r.scene.Start(append([]string{"agenttui"}, args...)...)
	r.commands = append(r.commands, process)
	return process
}

func (r *round) killCommands() {
	for _, process := range r.commands {
		killer(process)()
	}
}

func killer(process *scene.Process) func() { return signaller(process, syscall.SIGKILL) }

// signaller does not wait, and does not mind a process that has already gone.
func signaller(process *scene.Process, signal syscall.Signal) func() {
	return func() {
		if process.Alive() {
			_ = syscall.Kill(process.PID, signal)
		}
	}
}

// killHooks kills those of an agent's hooks that are running, with their shells.
func killHooks(claude *scene.Claude) {
	for _, hook := range claude.Status().Hooks {
		if !hook.Exited && hook.PID != 0 {
			_ = syscall.Kill(-hook.PID, syscall.SIGKILL)
		}
	}
}

// wrapHooks replaces the command of each installed hook, which is $1 in the template.
func (r *round) wrapHooks(template string) {
	s := r.scene
	settings := filepath.Join(s.Home, scene.HookFiles["claude"])
	s.WriteFile(settings, regexp.MustCompile(`(?m)"command": "(.*)"`).ReplaceAllString(s.ReadFile(settings), `"command": "`+template+`"`))
}

func (r *round) startBridge() {
	switch s := r.scene; r.disk {
	case slowDisk:
		s.StartBridge(s.SlowDisk(span)...) // so a kill is likely to fall between a write and its sync
	case failingDisk:
		s.StartBridge().Kill() // it makes the journal, which takes syncs that may not fail
		s.StartBridge(s.FailingDisk(oneOf(&r.plan, 1, 2, 3), oneOf(&r.plan, 1, 2, 3))...)
	default:
		s.StartBridge()
	}
	r.bridge = r.scene.Bridge()
}

func (r *round) stallBridge(length time.Duration) {
	signaller(r.bridge, syscall.SIGSTOP)()
	time.AfterFunc(length, signaller(r.bridge, syscall.SIGCONT))
}

// restartBridge does not mind losing to a sender that starts one too.
func (r *round) restartBridge() {
	r.bridge = r.scene.Launch(scene.Spec{Argv: []string{"agenttui", "bridge"}, Log: filepath.Join(r.scene.State, "bridge.log")})
}

// bridgeIsUp starts another if the last one found the lock still held by the one that was killed.
func (r *round) bridgeIsUp() error {
	_, err := scene.Query(r.scene, (*bridgeclient.Client).Info)
	if err != nil && !r.bridge.Alive() {
		r.restartBridge()
	}
	return err
}

// crash kills the bridge once more and starts another, on a sound disk, so that a check sees only what was kept.
func (r *round) crash() {
	r.scene.Bridge().Kill()
	r.restartBridge()
	r.scene.Eventually(r.bridgeIsUp)
}

// leaveFailingDisk is for a kind that needs syncs to come to rest, since that disk fails for as long as its bridge lives.
func (r *round) leaveFailingDisk() {
	if r.disk == failingDisk && r.victim != bridge {
		r.crash()
	}
}

// rowOf is the zero one if the session has gone.
func (r *round) rowOf(id model.SessionID) model.Session {
	for _, row := range r.scene.WantRows("any rows", func([]model.Session) bool { return true }) {
		if row.ID == id {
			return row
		}
	}
	return model.Session{}
}

// history asks the bridge, which costs less than running `log` and may be repeated.
func (r *round) history() ([]model.Record, error) {
	return scene.Query(r.scene, func(c *bridgeclient.Client, ctx context.Context) ([]model.Record, error) {
		return c.History(ctx, model.HistoryFilter{})
	})
}

func endingsOf(records []model.Record) (endings []string) {
	for _, record := range records {
		endings = append(endings, fmt.Sprint(record.Outcome, " by ", record.Actor))
	}
	return endings
}
