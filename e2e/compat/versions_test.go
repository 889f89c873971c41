package compat

import (
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// eachRelease runs a test with the binary of each release, and today's.
func eachRelease(t *testing.T, test func(t *testing.T, release, today string)) {
	t.Helper()
	t.Parallel()
	for _, commit := range scene.Releases(t) {
		t.Run(commit[:7], func(t *testing.T) { test(t, scene.ReleaseBinary(t, commit), scene.Binary(t)) })
	}
}

// bothWays runs a test that goes from a release to today's binary, and again from today's to the release.
func bothWays(t *testing.T, test func(t *testing.T, first, second string)) {
	t.Helper()
	eachRelease(t, func(t *testing.T, release, today string) {
		t.Run("upgrade", func(t *testing.T) { test(t, release, today) })
		t.Run("downgrade", func(t *testing.T) { test(t, today, release) })
	})
}

// ready is [scene.Ready] with this binary.
func ready(t *testing.T, binary string) *scene.Scene {
	t.Helper()
	s := scene.New(t)
	s.UseBinary(binary)
	s.Install()
	s.StartBridge()
	wantBridgeOf(t, s, binary)
	return s
}

// crossed returns a scene whose bridge is of one version, and all else of another.
func crossed(t *testing.T, bridge, others string) *scene.Scene {
	t.Helper()
	s := ready(t, bridge)
	s.UseBinary(others)
	return s
}

// wantBridgeOf checks which version serves the scene, since a test that crossed nothing would pass.
func wantBridgeOf(t *testing.T, s *scene.Scene, binary string) {
	t.Helper()
	s.Bridge()
	if have, want := s.Endpoint().Version, s.Must(binary, "--version"); !strings.HasSuffix(want, " "+have+"\n") {
		t.Fatalf("the bridge is version %s, want that of %s", have, want)
	}
}

func stopBridge(s *scene.Scene) {
	bridge := s.Bridge()
	s.Must("agenttui", "bridge", "stop")
	bridge.WantGone()
}

// The first release's hook drops an event that a busy machine delays by 200 ms,
// so the next two steps repeat theirs until it arrives.

// reach repeats a step until the session's row is in this state.
func reach(s *scene.Scene, state model.State, step func(string) *scene.Claude, text string) {
	s.Eventually(func() error {
		row := rowOf(s, step(text))
		return scene.Unless(row.State == state && strings.HasSuffix(row.Summary, text), "want %s with %q, have %+v", state, text, row)
	})
}

// asks is [scene.Thread.Asks], but asks again if the hook gives up.
func asks(s *scene.Scene, claude *scene.Claude, command string) *scene.Call {
	call := claude.Use(scene.Bash(command))
	s.Eventually(func() error {
		if hooks := call.State().Hooks; len(hooks) == 1 && hooks[0].Exited {
			call.AllowInPane()
			call = claude.Use(scene.Bash(command))
		}
		row := rowOf(s, claude)
		held := slices.ContainsFunc(row.Requests, func(request model.Request) bool {
			call.Request = request
			return request.Answerable && request.Summary == "Bash: "+command
		})
		return scene.Unless(held, "want a request for %s, have %+v", command, row)
	})
	return call
}

func rowOf(s *scene.Scene, claude *scene.Claude) model.Session {
	id := claude.ID()
	for _, row := range s.Ls().Sessions {
		if row.ID == id {
			return row
		}
	}
	return model.Session{}
}

// working gives a session a prompt, and waits for its row.
func working(s *scene.Scene, claude *scene.Claude) *scene.Claude {
	reach(s, model.StateWorking, claude.Prompt, "ship it")
	return claude
}

func wantOutput(t *testing.T, s *scene.Scene, want string, args ...string) {
	t.Helper()
	if have := s.Must(append([]string{"agenttui"}, args...)...); !strings.Contains(have, want) {
		t.Errorf("%q printed no %q:\n%s", args, want, have)
	}
}

func wantPrinted(s *scene.Scene, process *scene.Process, texts ...string) {
	for _, text := range texts {
		s.Eventually(func() error {
			output := process.Output()
			return scene.Unless(strings.Contains(output.Stdout, text), "want %q, have %+v", text, output)
		})
	}
}
