package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/bench/job"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// agent is the driver, as a Claude Code session in mid-turn.
type agent struct {
	b      *testing.B
	scene  *scene.Scene
	driver *rpc.Client
	key    model.SessionKey
	calls  int
}

func startAgent(b *testing.B, s *scene.Scene) *agent {
	b.Helper()
	dir, err := os.MkdirTemp(s.Dir, "driver")
	check(b, err)
	program, socket := filepath.Join(dir, "claude"), filepath.Join(dir, "driver.sock")
	check(b, os.Symlink(scene.Build(b, "./bench/driver"), program))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	check(b, err)
	defer listener.Close()
	s.Start(program, socket)
	check(b, listener.SetDeadline(time.Now().Add(scene.Patience)))
	conn, err := listener.Accept()
	check(b, err)

	a := &agent{b: b, scene: s, driver: rpc.NewClient(conn), key: model.SessionKey{Agent: "claude", ID: model.SessionID(uuid.NewString())}}
	b.Cleanup(func() { a.driver.Close() })
	a.run(a.hook(payload{Event: "SessionStart", Source: "startup"}))
	a.run(a.hook(payload{Event: "UserPromptSubmit", Prompt: "measure"}))
	a.wantRow(func(row model.Session) bool { return row.State == model.StateWorking })
	return a
}

// payload is what Claude Code gives a hook.
type payload struct {
	Event   string            `json:"hook_event_name"`
	Session model.SessionID   `json:"session_id"`
	Cwd     string            `json:"cwd"`
	Source  string            `json:"source,omitempty"`
	Prompt  string            `json:"prompt,omitempty"`
	Tool    string            `json:"tool_name,omitempty"`
	Input   map[string]string `json:"tool_input,omitempty"`
	CallID  string            `json:"tool_use_id,omitempty"`
}

func (p payload) encode() []byte {
	data, _ := json.Marshal(p) // it holds only text
	return data
}

func bash(event, command string) payload {
	p := payload{Event: event, Tool: "Bash", Input: map[string]string{"command": command, "description": "Build the next target"}}
	if event != "PermissionRequest" {
		p.CallID = "toolu_" + command
	}
	return p
}

// command returns a command that no screen has shown yet.
func (a *agent) command() string {
	a.calls++
	return fmt.Sprintf("make t%05d", a.calls)
}

func (a *agent) hook(p payload) job.Run {
	p.Session, p.Cwd = a.key.ID, a.scene.Project("driver")
	return job.Run{Argv: []string{scene.Binary(a.b), "hook", "claude", "--home", a.scene.State}, Stdin: string(p.encode())}
}

// start runs a process below the agent, and returns the wait for its exit.
func (a *agent) start(run job.Run) func() job.Span {
	var span job.Span
	call := a.driver.Go(steer.Service+".Run", run, &span, nil)
	return func() job.Span {
		a.b.Helper()
		select {
		case <-call.Done:
			check(a.b, call.Error)
		case <-time.After(scene.Patience):
			a.b.Fatalf("%q is still running", run.Argv)
		}
		return span
	}
}

func (a *agent) run(run job.Run) time.Duration {
	a.b.Helper()
	span := a.start(run)()
	return span.Ended.Sub(span.Began)
}

func (a *agent) wantRow(ok func(model.Session) bool) model.Session {
	a.b.Helper()
	return a.scene.WantRow("the driver's last event", func(row model.Session) bool { return row.Key() == a.key && ok(row) })
}

// statusHook times the hook of one tool call, and checks that it arrived.
func (a *agent) statusHook() time.Duration {
	a.b.Helper()
	command := a.command()
	took := a.run(a.hook(bash("PreToolUse", command)))
	a.wantRow(func(row model.Session) bool { return row.Summary == "Bash: "+command })
	a.run(a.hook(bash("PostToolUse", command)))
	return took
}

// addCrowd starts stand-ins, each with a registry entry and a transcript, until
// the scene has this many sessions. They are all in mid-turn.
func addCrowd(s *scene.Scene, sessions int) {
	for i := len(s.Ls().Sessions); i < sessions; i++ {
		s.Claude(fmt.Sprint("project", i)).Prompt("carry on")
	}
	s.WantRows(fmt.Sprint(sessions, " sessions"), func(rows []model.Session) bool { return len(rows) == sessions })
}

// rest waits at least this long, and then up to a further span at random, so
// that a sample falls anywhere in a program's cycle of ticks.
func rest(least, span time.Duration) { time.Sleep(least + rand.N(span)) }
