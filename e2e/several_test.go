package e2e_test

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
)

func TestSeveralRequestsAreEachAnsweredOnTheirOwn(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing, docs := s.Claude("billing").Prompt("ship it"), s.Claude("docs").Prompt("write")
	build, site := billing.Asks("make build"), docs.Asks("make site")
	first, second := string(build.Request.ID), string(site.Request.ID)

	output := s.Run("agenttui", "approve", first, "rnone", first, second[:len(second)-1])
	if want := "approved " + first + ": Bash: make build\napproved " + second + ": Bash: make site\n"; output.Code != 1 || output.Stdout != want {
		t.Errorf("have %+v, want status 1 and %q", output, want)
	}
	failures := strings.Split(strings.TrimSpace(output.Stderr), "\n")
	if len(failures) != 2 || !strings.HasPrefix(failures[0], "agenttui: rnone: ") || !strings.HasPrefix(failures[1], "agenttui: "+first+": ") {
		t.Errorf("the failures are %q", failures)
	}
	build.WantPhase(steer.Ran)
	site.WantPhase(steer.Ran)

	push, publish := billing.Asks("git push"), docs.Asks("make publish")
	s.Must("agenttui", "deny", "--reason", "not yet", string(push.Request.ID), string(publish.Request.ID))
	for _, call := range []*scene.Call{push, publish} {
		if message := call.WantPhase(steer.Denied).WantDecision().Message; !strings.HasSuffix(message, "not yet") {
			t.Errorf("the agent was told %q", message)
		}
	}
}

func TestSeveralRequestsAreFoundAcrossMachines(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	args := []string{"agenttui", "approve"}
	var calls []*scene.Call
	for _, name := range []string{"lab", "farm"} {
		machine := s.Remote(name)
		machine.StartBridge()
		call := machine.Claude("billing").Prompt("ship it").Asks("make " + name)
		calls, args = append(calls, call), append(args, "--remote", name, string(call.Request.ID))
	}
	s.Must(args...)
	for _, call := range calls {
		call.WantPhase(steer.Ran)
	}
}
