package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// openCode is the installed plugin, running under Node in testdata/opencode.mjs.
type openCode struct {
	*scene.Scene
	t       *testing.T
	process *scene.Process
	orders  *json.Encoder
}

func startOpenCode(t *testing.T, s *scene.Scene, generation string) *openCode {
	t.Helper()
	s.Must("agenttui", "install", "opencode")
	return launchOpenCode(t, s, generation)
}

func launchOpenCode(t *testing.T, s *scene.Scene, generation string) *openCode {
	t.Helper()
	s.Need("node")
	s.WriteFile(filepath.Join(s.Home, ".config", "opencode", "package.json"), `{"type":"module"}`)
	s.Link("opencode", filepath.Join(scene.Root(t), "e2e", "testdata", "opencode.mjs"))
	orders := openOrders(t, s)
	process := s.Launch(scene.Spec{Argv: []string{"node", filepath.Join(s.Bin, "opencode"), generation, orders.Name()}, Dir: s.Project("billing")})
	return &openCode{Scene: s, t: t, process: process, orders: json.NewEncoder(orders)}
}

func forEachOpenCode(t *testing.T, test func(*testing.T, *openCode)) {
	t.Helper()
	t.Parallel()
	for _, generation := range []string{"1", "2"} {
		t.Run("version "+generation, func(t *testing.T) {
			t.Parallel()
			o := startOpenCode(t, scene.Ready(t), generation)
			o.do("prompt", "main", "ship it")
			wantOnlyRow(t, o.Scene, model.StateWorking, "Ship the release")
			test(t, o)
		})
	}
}

func (o *openCode) do(order ...string) {
	o.t.Helper()
	if err := o.orders.Encode(order); err != nil {
		o.t.Fatal(err)
	}
}

// asks has a session ask to run a command, and returns the request as the bridge holds it.
func (o *openCode) asks(session, command string) model.Request {
	o.t.Helper()
	o.do("ask", session, command)
	row := o.WantRow("a request for "+command, func(row model.Session) bool {
		return len(row.Requests) > 0 && row.Requests[len(row.Requests)-1].Summary == "bash: "+command
	})
	return row.Requests[len(row.Requests)-1]
}

// wantCalls waits until exactly these have become of OpenCode's tool calls.
func (o *openCode) wantCalls(lines ...string) {
	o.t.Helper()
	o.Eventually(func() error {
		output := o.process.Output()
		return scene.Unless(output.Stdout == strings.Join(lines, "\n")+"\n" && output.Stderr == "", "want %q, have %+v", lines, output)
	})
}

func TestOpenCodeIsApprovedOnceAndAlways(t *testing.T) {
	forEachOpenCode(t, func(t *testing.T, o *openCode) {
		search := o.asks("child", "grep rate")
		if search.Subagent != "explore" {
			t.Errorf("the subagent's request is labelled %q", search.Subagent)
		}
		o.Must("agenttui", "approve", string(search.ID))
		o.wantCalls("grep rate | once")
		o.do("finish", "child", "Found it.")

		o.asks("main", "make build")
		o.Dashboard(120, 30).WantText("bash: make build").Decide("A").WantText("bash: make *").Decide("A")
		o.wantCalls("grep rate | once", "make build | always")

		o.do("finish", "main", "Shipped.")
		wantOnlyRow(t, o.Scene, model.StateDone, "Done: Shipped.")
		wantLog(t, o.Scene, "bash: grep rate approved script", "bash: make build approved user")
		o.do("delete", "main")
		o.WantOnly()
	})
}

// The plugin is a copy, so an upgrade leaves the old one talking to the new hook.
func TestAReleasesPluginStillWorks(t *testing.T) {
	t.Parallel()
	for _, commit := range scene.Releases(t) {
		for _, generation := range []string{"1", "2"} {
			t.Run(commit[:7]+" on version "+generation, func(t *testing.T) {
				t.Parallel()
				s := scene.New(t)
				s.UseBinary(scene.ReleaseBinary(t, commit))
				s.Must("agenttui", "install", "opencode")
				s.UseBinary(scene.Binary(t))
				s.StartBridge()

				o := launchOpenCode(t, s, generation)
				o.do("prompt", "main", "ship it")
				o.Must("agenttui", "approve", string(o.asks("main", "make build").ID))
				o.wantCalls("make build | once")
				o.do("finish", "main", "Shipped.")
				wantOnlyRow(t, s, model.StateDone, "Done: Shipped.")
				wantDiagnosis(t, s, "drift", "ok")
			})
		}
	}
}

func TestWhatARejectionSweepsAwayIsNotDenied(t *testing.T) {
	forEachOpenCode(t, func(t *testing.T, o *openCode) {
		push := o.asks("main", "git push")
		o.asks("main", "make build")
		o.Must("agenttui", "deny", string(push.ID), "--reason", "not yet")

		o.wantCalls("git push | reject | Denied by a script through agenttui: not yet", "make build | reject")
		wantLog(t, o.Scene, "bash: git push denied script", "bash: make build answered_elsewhere agent")
		wantOnlyRow(t, o.Scene, model.StateWorking, "Ship the release")
	})
}

func TestOpenCodesOwnPromptAndTurnEndRequests(t *testing.T) {
	forEachOpenCode(t, func(t *testing.T, o *openCode) {
		o.asks("main", "make lint")
		o.do("press", "make lint", "once")
		o.asks("main", "make build")
		o.do("stop", "main")
		wantOnlyRow(t, o.Scene, model.StateIdle, "Ship the release")
		wantLog(t, o.Scene, "bash: make lint answered_elsewhere agent", "bash: make build withdrawn agent")

		// Its auto-accept mode answers before any hook can have started.
		o.do("prompt", "main", "again")
		o.do("ask", "main", "make test")
		o.do("press", "make test", "once")
		o.wantCalls("make lint | once", "make test | once")
		o.do("stop", "main", "quota exceeded")
		wantOnlyRow(t, o.Scene, model.StateFailed, "Failed: quota exceeded")
		if last := o.Log("--last", "1")[0]; last.Summary == "bash: make test" && last.Outcome != model.AnsweredElsewhere {
			t.Errorf("a request that was answered at once lingered: %+v", last)
		}
	})
}

func TestOpenCodeExitingWithItsTurnLeavesNoOrphan(t *testing.T) {
	forEachOpenCode(t, func(_ *testing.T, o *openCode) {
		watcher := o.Watch()
		o.do("exit", "main")
		o.process.WantGone()
		o.WantOnly()
		watcher.WantNever("an orphan", func(row model.Session) bool { return row.State == model.StateOrphan })
	})
}

func TestOpenCodeStillAsksWhenAgenttuiFails(t *testing.T) {
	forEachOpenCode(t, func(t *testing.T, o *openCode) {
		o.asks("main", "make lint")
		o.Bridge().Kill()
		if err := os.Remove(filepath.Join(o.Bin, "agenttui")); err != nil {
			t.Fatal(err)
		}
		o.do("ask", "main", "make build")
		o.do("press", "make lint", "once")
		o.do("press", "make build", "once")
		o.wantCalls("make lint | once", "make build | once")
		o.do("ask", "main", "make test")
		o.do("press", "make test", "once")
		o.wantCalls("make lint | once", "make build | once", "make test | once")
	})
}

func TestAnAnswerThatOpenCodeRefusesLeavesItWaiting(t *testing.T) {
	forEachOpenCode(t, func(t *testing.T, o *openCode) {
		o.do("refuse")
		o.Must("agenttui", "approve", string(o.asks("main", "make build").ID))
		wantOnlyRow(t, o.Scene, model.StateWaiting, "bash: make build")
	})
}

func TestAnotherPluginsNoteIsNoPrompt(t *testing.T) {
	forEachOpenCode(t, func(t *testing.T, o *openCode) {
		o.asks("main", "make")
		o.do("note", "main", "Context pruned")
		o.asks("main", "make test")
		if open := wantOnlyRow(t, o.Scene, model.StateApproval, "bash: make").Requests; len(open) != 2 {
			t.Errorf("the open requests are %+v", open)
		}
	})
}
