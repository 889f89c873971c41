package scene

import (
	"fmt"
	"net/rpc"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// Claude is a stand-in process that runs a session. Its steps return once
// their hooks have, except for those that wait for permission.
type Claude struct {
	*Process
	Thread
	peer   peer
	cwd    string
	lastID atomic.Pointer[string]
}

// welcomeStandIns takes the call of every stand-in that starts in the scene.
func (s *Scene) welcomeStandIns() {
	listener := s.listen("standin.sock")
	over := make(chan struct{})
	var guests sync.WaitGroup
	s.tb.Cleanup(func() {
		close(over)
		listener.Close()
		guests.Wait()
	})
	guests.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			guests.Go(func() { s.host(peer{rpc.NewClient(conn)}, over) })
		}
	})
}

func (s *Scene) host(guest peer, over <-chan struct{}) {
	defer guest.client.Close()
	var status steer.Status
	if guest.call("Status", steer.None{}, &status) == nil && status.Session != "" {
		c := &Claude{Process: s.Process(status.PID), peer: guest, cwd: status.Cwd}
		c.Thread = Thread{claude: c}
		c.lastID.Store(&status.Session)
		select {
		case s.arrivals <- c:
		case <-over:
		}
	}
	<-over
}

// Claude starts a stand-in, detached, in a project's folder.
func (s *Scene) Claude(project string, args ...string) *Claude {
	s.tb.Helper()
	s.Launch(Spec{Argv: append([]string{"claude"}, args...), Dir: s.Project(project)})
	return s.AwaitClaude(project)
}

// AwaitClaude returns the next session to start in a project's folder, however
// it was started: in a pane, by `agenttui run`, or by the daemon.
func (s *Scene) AwaitClaude(project string) *Claude {
	s.tb.Helper()
	return s.AwaitClaudeIn(s.Project(project))
}

func (c *Claude) do(method string, args, reply any) *Claude {
	c.scene.tb.Helper()
	c.scene.check(c.peer.call(method, args, reply))
	return c
}

// Status asks the stand-in about itself, the hooks that it ran included.
func (c *Claude) Status() steer.Status {
	c.scene.tb.Helper()
	var status steer.Status
	c.do("Status", steer.None{}, &status)
	return status
}

// List lays the members of a JSON object over the registry entry, in place of
// those given before, or by the stand-in's flag --listed=JSON.
func (c *Claude) List(members string) *Claude {
	c.scene.tb.Helper()
	return c.do("List", members, &steer.None{})
}

// ID returns the id of the session that the process runs now, or ran last.
func (c *Claude) ID() model.SessionID {
	var status steer.Status
	if c.Alive() && c.peer.call("Status", steer.None{}, &status) == nil {
		c.lastID.Store(&status.Session)
	}
	return model.SessionID(*c.lastID.Load())
}

// Key returns the key of the session's row.
func (c *Claude) Key() model.SessionKey { return model.SessionKey{Agent: "claude", ID: c.ID()} }

// Short returns the id that `claude attach` takes.
func (c *Claude) Short() string { return string(c.ID()[:8]) }

// Prompt begins a turn, with no key typed.
func (c *Claude) Prompt(text string) *Claude { return c.do("Prompt", text, nil) }

// Stop ends the turn with a last message.
func (c *Claude) Stop(message string) *Claude { return c.do("Stop", message, nil) }

// Fail ends the turn with an error such as "rate_limit".
func (c *Claude) Fail(reason string) *Claude { return c.do("Fail", reason, nil) }

// Notify sends a notification such as "idle_prompt".
func (c *Claude) Notify(kind string) *Claude { return c.do("Notify", kind, nil) }

// Esc interrupts the turn. No hook fires, and those that wait are killed.
func (c *Claude) Esc() *Claude { return c.do("Interrupt", steer.None{}, nil) }

// Rename gives the session a title.
func (c *Claude) Rename(title string) *Claude { return c.do("Rename", title, nil) }

// Clear ends the session and starts a new one in the same process.
func (c *Claude) Clear() *Claude { return c.switchTo(steer.Switch{Source: "clear"}) }

// Fork goes on under a new id in the same process, and sends no SessionEnd.
func (c *Claude) Fork() *Claude { return c.switchTo(steer.Switch{Source: "fork"}) }

// Compact starts the same session again.
func (c *Claude) Compact() *Claude { return c.switchTo(steer.Switch{Source: "compact"}) }

// Resume ends the session and takes up another in the same process.
func (c *Claude) Resume(id model.SessionID) *Claude {
	return c.switchTo(steer.Switch{Source: "resume", Session: string(id)})
}

func (c *Claude) switchTo(to steer.Switch) *Claude {
	c.do("Switch", to, nil).ID()
	return c
}

// Exit leaves in good order, with a SessionEnd. [Process.Kill] sends none.
func (c *Claude) Exit() {
	c.scene.tb.Helper()
	_ = c.peer.call("Exit", steer.None{}, nil) // it exits before it can reply
	c.WantGone()
}

// Shell runs a command line as a child of the agent.
func (c *Claude) Shell(line string) steer.Output {
	c.scene.tb.Helper()
	var output steer.Output
	c.do("Shell", line, &output)
	return output
}

// Send gives any bytes to the hooks of an event, and returns what they did.
func (c *Claude) Send(event string, payload []byte) []steer.HookRun {
	c.scene.tb.Helper()
	return c.SendAsync(event, payload)()
}

// SendAsync is [Claude.Send] for a hook that may be held.
func (c *Claude) SendAsync(event string, payload []byte) (wait func() []steer.HookRun) {
	var runs []steer.HookRun
	sent := make(chan error, 1)
	go func() { sent <- c.peer.call("Send", steer.Payload{Event: event, Body: payload}, &runs) }()
	return func() []steer.HookRun {
		c.scene.tb.Helper()
		c.scene.check(<-sent)
		return runs
	}
}

// Subagent starts a subagent, whose prompts show while a hook waits.
func (c *Claude) Subagent(name string) *Thread {
	return c.start(steer.Task{Type: "subagent", Name: name})
}

// BackgroundSubagent starts one that outlasts the turn, and whose prompts are
// hidden until the hook returns.
func (c *Claude) BackgroundSubagent(name string) *Thread {
	return c.start(steer.Task{Type: "subagent", Name: name, Background: true})
}

// BackgroundShell starts a shell that outlasts the turn.
func (c *Claude) BackgroundShell(name string) *Thread {
	return c.start(steer.Task{Type: "shell", Name: name, Background: true})
}

func (c *Claude) start(task steer.Task) *Thread {
	thread := &Thread{claude: c}
	c.do("StartTask", task, &thread.id)
	return thread
}

// WantRow waits until the session's row is as wanted, and returns it.
func (c *Claude) WantRow(what string, ok func(model.Session) bool) model.Session {
	c.scene.tb.Helper()
	id := c.ID()
	return c.scene.WantRow(fmt.Sprintf("%s with %s", id, what), func(row model.Session) bool { return row.ID == id && ok(row) })
}

// WantState waits until the session's row is in this state, and returns it.
func (c *Claude) WantState(state model.State) model.Session {
	c.scene.tb.Helper()
	return c.WantRow("state "+string(state), func(row model.Session) bool { return row.State == state })
}

// WantPane waits until the session's row shows this pane, by this evidence.
func (c *Claude) WantPane(pane *Pane, source model.PaneSource) model.Session {
	c.scene.tb.Helper()
	return c.WantRow(fmt.Sprintf("pane %s by %s", pane.ID, source), func(row model.Session) bool {
		return row.Pane != nil && row.Pane.ID == pane.ID && row.Pane.Source == source && row.Pane.Socket == pane.Tmux.Socket
	})
}

// WantPrompts waits until exactly these prompts have been submitted.
func (c *Claude) WantPrompts(prompts ...string) *Claude {
	c.scene.tb.Helper()
	c.scene.Eventually(func() error {
		have := c.Status().Prompts
		return Unless(slices.Equal(have, prompts), "want prompts %q, have %q", prompts, have)
	})
	return c
}
