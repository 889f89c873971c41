package server

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// These tests only report and read, which a process may do wherever it was
// started from. Deciding needs a detached process, and is tested in e2e.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a bridge in this process, with a clock that can jump.
type rig struct {
	t      *testing.T
	home   home.Home
	client *bridgeclient.Client
	skew   atomic.Int64
	stop   func()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T) *rig {
	t.Helper()
	dir, err := os.MkdirTemp("", "bridge")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	r := &rig{t: t, home: home.At(dir), client: bridgeclient.New(dir)}
	r.configure("")
	return r
}

func (r *rig) configure(lines string) {
	r.t.Helper()
	must(r.t, os.WriteFile(r.home.Config, []byte("notify_desktop = false\n"+lines+"\n"), 0o600))
}

func (r *rig) start() *rig {
	r.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	ready, exited := make(chan struct{}), make(chan error, 1)
	go func() {
		exited <- Run(ctx, Options{
			Home: r.home, Log: slog.New(slog.NewTextHandler(r.t.Output(), nil)),
			Ready:  func() { close(ready) },
			Now:    func() time.Time { return time.Now().Add(time.Duration(r.skew.Load())) },
			Getenv: func(name string) string { return map[string]string{"HOME": r.home.Dir}[name] },
		})
	}()
	select {
	case <-ready:
	case err := <-exited:
		cancel()
		r.t.Fatal(err)
	}
	r.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-exited; err != nil {
			r.t.Error(err)
		}
		r.client.Close()
	})
	r.t.Cleanup(r.stop)
	return r
}

// session is a child process, for which the test reports as guard would.
type session struct {
	*rig
	key model.SessionKey
	cmd *exec.Cmd
}

func (r *rig) session(id model.SessionID) session {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), "/bin/sh", "-c", "read line")
	cmd.Env = []string{}
	_, err := cmd.StdinPipe()
	must(r.t, errors.Join(err, cmd.Start()))
	r.t.Cleanup(func() { _ = cmd.Wait() })
	s := session{rig: r, key: model.SessionKey{Agent: "shim", ID: id}, cmd: cmd}
	must(r.t, r.client.Report(r.t.Context(), s.report(model.Event{Kind: model.EventPrompt})))
	return s
}

func (s session) report(event model.Event) bridgeclient.Report {
	event.Session = s.key
	return bridgeclient.Report{Event: event, Route: model.RouteGuard, Child: s.cmd.Process.Pid}
}

func (s session) asking(command string) bridgeclient.Report {
	return s.report(model.Event{Kind: model.EventAsk, Ask: &model.Ask{
		Content: model.Content{Tool: "Bash", Command: command}, Prompt: model.PromptShown, Payload: []byte(command),
	}})
}

// hold asks, and waits in the background for as long as the test runs.
func (s session) hold(report bridgeclient.Report) (*bridgeclient.Held, <-chan model.Ending) {
	s.t.Helper()
	held, err := s.client.Ask(s.t.Context(), report)
	must(s.t, err)
	ended := make(chan model.Ending, 1)
	go func() {
		ending, _ := held.Wait(s.t.Context())
		ended <- ending
	}()
	return held, ended
}

func (s session) row() model.Session {
	s.t.Helper()
	row, err := s.client.Locate(s.t.Context(), s.key)
	must(s.t, err)
	return row
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
