package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// pluginSession starts a session in the folder shop as the TypeScript SDK would, and gives it work.
func pluginSession(s *scene.Scene) *scene.Claude {
	s.Launch(scene.Spec{Argv: []string{"claude"}, Dir: s.Project("shop"), Env: []string{"CLAUDE_CODE_ENTRYPOINT=sdk-ts"}})
	return s.AwaitClaude("shop").Prompt("summarise")
}

func wantMuted(c *scene.Claude, state model.State) {
	c.WantRow("a mute, and state "+string(state), func(row model.Session) bool { return row.Muted() && row.State == state })
}

func TestOneStepMutesAPluginsSessions(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	first := pluginSession(s).Stop("Noted.")
	watcher.WantAlerts(first.Key())
	dashboard := s.Dashboard(120, 30).WantText("Needs attention (1)")
	dashboard.Press("M").WantText("started by sdk-ts in").Decide("Enter").WantText("Needs attention (0)", "Muted (1)")

	s.Bridge().Kill()
	s.Bridge() // the dashboard starts another
	watcher = s.Watch()
	finished, failed, killed := pluginSession(s).Stop("Noted."), pluginSession(s).Fail("rate_limit"), pluginSession(s)
	wantMuted(killed, model.StateWorking)
	if status := s.Must("agenttui", "status"); status != "0 need attention, 0 working\n" {
		t.Errorf("the status is %q", status)
	}
	killed.Kill()
	for session, state := range map[*scene.Claude]model.State{first: model.StateDone, finished: model.StateDone, failed: model.StateFailed, killed: model.StateOrphan} {
		wantMuted(session, state)
	}
	if said := s.Must("agenttui", "next"); said != "Nothing needs attention.\n" {
		t.Errorf("next said %q", said)
	}

	own := s.Claude("shop").Prompt("ship it").Stop("Shipped.")
	watcher.WantAlerts(own.Key())
	build := finished.Prompt("build").Asks("make build")
	watcher.WantAlerts(own.Key(), finished.Key())
	dashboard.WantText("Needs attention (2)", "$ make build").Decide("a")
	build.WantPhase(steer.Ran)
}

func TestAMuteIsSeenAndUndoneOnceItsSessionsHaveLeft(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	short := pluginSession(s)
	dashboard := s.Dashboard(80, 24).WantText("Working (1)").Press("M").WantText("started by sdk-ts in")
	short.Exit()
	dashboard.WantText("Working (0)").Decide("Enter").WantText("Muted (0)")

	dashboard.Press("M").WantText("[x] all sessions started by sdk-ts", "unmute").Decide("Enter").WantNoText("Muted (0)")
	watcher := s.Watch()
	watcher.WantAlerts(pluginSession(s).Stop("Noted.").Key())
}

func TestTheConfigMutesAsSoonAsItIsSaved(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	if err := os.Symlink(s.Project("jobs"), filepath.Join(s.Home, "link")); err != nil {
		t.Fatal(err)
	}
	job, plugin := s.Claude("jobs/nightly").Prompt("run").Stop("Ran."), pluginSession(s).Stop("Noted.")
	s.Claude("jobs-board").Prompt("write").Stop("Written.")
	s.WantSection(model.SectionAttention, "nightly", "shop", "jobs-board")

	s.Configure("[[mute]]", `Folder = "~/link/"`, "[[Mute]]", `agent = "Claude"`, `entrypoint = "SDK-TS"`)
	wantMuted(job, model.StateDone)
	wantMuted(plugin, model.StateDone)
	s.WantSection(model.SectionAttention, "jobs-board")

	s.Configure("bell = false")
	s.WantSection(model.SectionAttention, "nightly", "shop", "jobs-board")
}

func TestASessionWithNoRegistryEntryIsMutedByItsEnvironment(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, "[[mute]]", `entrypoint = "sdk-ts"`)
	s.Need("sleep")
	script := filepath.Join(s.Project("notes"), "claude")
	s.WriteFile(script, `for event in SessionStart Stop; do
	echo '{"session_id":"short","hook_event_name":"'$event'"}' | agenttui hook claude
done
sleep 60; exit`)
	s.Launch(scene.Spec{Argv: []string{"/bin/sh", script}, Env: []string{"CLAUDE_CODE_ENTRYPOINT=sdk-ts"}})
	s.WantRow("done and muted", func(row model.Session) bool { return row.State == model.StateDone && row.Muted() })
}

func TestOnlyAnOperatorMutes(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	agent := s.Claude("shop").Prompt("go")
	for _, path := range []string{"/v1/mutes", "/v1/mutes/remove"} {
		s.Curl(scene.Request{Path: path, Body: new(`{"agent":"claude"}`), From: agent}).WantStatus(http.StatusForbidden)
	}
	for body, why := range map[string]string{`{}`: "needs a folder", `{"folder":"shop"}`: "full path", `{"agent":"claude","branch":"main"}`: "branch"} {
		s.Curl(scene.Request{Path: "/v1/mutes", Body: &body}).WantStatus(http.StatusBadRequest).WantBody(why)
	}
	agent.WantRow("no mute", func(row model.Session) bool { return row.MutedBy == nil })

	s.Curl(scene.Request{Path: "/v1/mutes", Body: new(`{"agent":"claude"}`)}).WantStatus(http.StatusNoContent)
	wantMuted(agent, model.StateWorking)
}

func TestAMuteGoesToItsSessionsMachine(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	far := s.Remote("east")
	far.StartBridge()
	plugin := pluginSession(far.Scene).Stop("Noted.")
	s.Dashboard(120, 30, "--remote", "east").WantText("east:shop").Press("M").WantText("started by sdk-ts on east").Decide("Enter").WantText("Muted (1)")
	wantMuted(plugin, model.StateDone)
	if mutes := s.Ls().Mutes; len(mutes) > 0 {
		t.Errorf("this machine has the mutes %v", mutes)
	}
}
