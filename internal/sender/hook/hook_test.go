package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/internal/sender/fakebridge"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/model"
)

const (
	stop    = `{"session_id":"s1","hook_event_name":"Stop"}`
	request = `{"session_id":"s1","hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":{"command":"make"}}`

	// These are the scripts of the process that the hook takes for the bridge's.
	idle = "read line"
	busy = "while :; do :; done"
)

// rig is a fake bridge with a real spool.
type rig struct {
	*fakebridge.Bridge
	t       *testing.T
	spool   *spool.Reader
	spooled []spool.Entry
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T, script string) *rig {
	t.Helper()
	r := &rig{Bridge: fakebridge.Start(t), t: t}
	process := exec.CommandContext(t.Context(), "/bin/sh", "-c", script)
	_, err := process.StdinPipe()
	must(t, errors.Join(err, process.Start()))
	t.Cleanup(func() { _ = process.Wait() })

	endpoint, err := bridgeclient.ReadEndpoint(r.Home.Dir)
	must(t, err)
	endpoint.PID = process.Process.Pid
	text, err := json.Marshal(endpoint)
	must(t, errors.Join(err, os.WriteFile(r.Home.Endpoint(), text, 0o600)))
	r.spool, err = spool.Open(r.Home.Spool(), endpoint.Secret, spool.Sink{Entry: func(entry spool.Entry) { r.spooled = append(r.spooled, entry) }})
	must(t, err)
	return r
}

// start runs a hook, and sends what it printed once it has returned.
func (r *rig) start(payload string) <-chan string {
	printed := make(chan string, 1)
	go func() {
		var stdout bytes.Buffer
		_ = Run(r.t.Context(), Call{Home: r.Home, Adapter: claude.Adapter{}, Stdin: strings.NewReader(payload), Stdout: &stdout, Getenv: func(string) string { return "" }})
		printed <- stdout.String()
	}()
	return printed
}

// runSilently runs a hook that must print nothing, and returns what it left in the spool.
func (r *rig) runSilently(payload string) []spool.Entry {
	r.t.Helper()
	if printed := fakebridge.Next(r.t, r.start(payload)); printed != "" {
		r.t.Errorf("the hook printed %q", printed)
	}
	r.spooled = nil
	r.spool.Drain()
	return r.spooled
}

func TestOnlyADecisionIsPrinted(t *testing.T) {
	t.Parallel()
	for _, outcome := range model.Outcomes() {
		t.Run(string(outcome), func(t *testing.T) {
			r := newRig(t, busy) // so that a slow test machine is waited for
			printed := r.start(request)
			r.End(r.NextRequest().Resumes, model.Ending{Outcome: outcome, Actor: model.ActorUser})
			got, want := fakebridge.Next(t, printed), map[model.Outcome]string{model.Approved: `"allow"`, model.Denied: `"deny"`}[outcome]
			if !strings.Contains(got, want) || (want == "") != (got == "") {
				t.Errorf("the hook printed %q", got)
			}
		})
	}
}

func TestWhatAStuckBridgeDoesNotTakeGoesToTheSpool(t *testing.T) {
	t.Parallel()
	r := newRig(t, idle)
	defer r.Stall()()
	for payload, kind := range map[string]model.EventKind{stop: model.EventDone, request: model.EventAsk} {
		if left := r.runSilently(payload); len(left) != 1 || left[0].Report.Event.Kind != kind || left[0].Report.Event.At.IsZero() {
			t.Errorf("for %s the spool has %+v", kind, left)
		}
	}
}

func TestARequestWaitsForABridgeThatIsOnlyBusy(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only Linux tells whether a process is busy")
	}
	t.Parallel()
	r := newRig(t, busy)
	wake := r.Stall()
	printed := r.start(request)
	if left := r.runSilently(stop); len(left) != 1 {
		t.Errorf("an event that can be applied late left %+v", left)
	}
	time.AfterFunc(2*patience, wake)
	r.End(r.NextRequest().Resumes, model.Ending{Outcome: model.Approved, Actor: model.ActorUser})
	if got := fakebridge.Next(t, printed); !strings.Contains(got, `"allow"`) {
		t.Errorf("the hook printed %q", got)
	}
}

func TestARefusalOrAMissingBridgeLeavesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, busy)
	r.Refuse("no")
	refused := r.runSilently(request)
	r.Kill()
	if left := slices.Concat(refused, r.runSilently(request)); len(left) > 0 {
		t.Errorf("the spool has %+v", left)
	}
}

func TestInputThatIsNotUnderstoodIsNoted(t *testing.T) {
	t.Parallel()
	if left := newRig(t, idle).runSilently("not JSON"); len(left) != 1 || !left[0].Drop.Unreadable {
		t.Errorf("the spool has %+v", left)
	}
}
