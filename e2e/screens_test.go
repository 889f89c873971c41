package e2e_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestConfigEditsReachARunningDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `theme = "dark"`)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	dashboard := s.Dashboard(120, 30).WantText("a approve", "╭─")
	wantMouse := func(want string) {
		s.Eventually(func() error {
			got := dashboard.Do("display-message", "-p", "#{mouse_any_flag}")
			return scene.Unless(got == want, "the mouse flag is %q, want %q", got, want)
		})
	}
	wantMouse("1")

	s.Configure(`theme = "dark"`, "ascii = true", "mouse = false", "[keys]", `approve = "y"`)
	dashboard.WantText("y approve", "+- billing")
	wantMouse("0")

	s.Configure("[keys]", `approve = "q"`)
	dashboard.WantText("The last good settings stay in use", "config.toml:2", "y approve", "+- billing")

	// With no theme named, the dashboard asks the terminal for its background, and then carries on.
	s.Configure("[keys]", `approve = "w"`)
	dashboard.WantText("w approve", "╭─").WantNoText("last good settings")
	wantMouse("1")
	dashboard.Decide("w")
	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)
}

func TestAMachineAddedToTheConfigAppearsAndOneRemovedLosesNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	_, build := asking(s, "lab", "make build")
	dashboard := s.Dashboard(160, 40).WantText("No sessions yet")

	s.Configure(`remotes = ["lab"]`)
	dashboard.WantText("lab:billing", "make build")
	s.Configure()
	dashboard.WantText("No sessions yet", "● connected")
	build.WantHeld()

	s.Configure(`remotes = ["lab"]`)
	dashboard.WantText("$ make build").Decide("a")
	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)
}

func TestAReasonOfSeveralLinesIsSentFromThePalette(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	dashboard := s.Dashboard(100, 30).WantText("$ make build")

	dashboard.Decide(":").WantText("Commands").Type("deny r").WantText("› deny reason").Decide("Enter")
	dashboard.WantText("ctrl+j new line").Paste("not yet\nrun the tests").WantText("run the tests").Decide("Enter")
	if record := build.WantOutcome(model.Denied, model.ActorUser); record.Reason != "not yet\nrun the tests" {
		t.Errorf("the reason is %q", record.Reason)
	}
}

func TestHistoryShowsTheDiffThatWasApproved(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	file := filepath.Join(s.Project("notes"), "todo.txt")
	s.WriteFile(file, "old words\n")
	session := s.Claude("notes").Prompt("tidy up")
	write := session.AsksFor("Write", fmt.Sprintf(`{"file_path":%q,"content":"new words\n"}`, file))
	dashboard := s.Dashboard(120, 40).WantText("-old words", "+new words").Decide("a")
	write.WantOutcome(model.Approved, model.ActorUser)

	s.WriteFile(file, "later words\n")
	dashboard.Decide("3").WantText("History (1)", "-old words", "+new words", string(session.ID()))
}

func TestTheScreenAndLsSayWhereASubagentsCommandWouldRun(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	shop, ledger := s.Claude("shop").Prompt("clean up"), s.Project("ledger")
	answered := shop.SendAsync("PermissionRequest", fmt.Appendf(nil,
		`{"hook_event_name":"PermissionRequest","session_id":%q,"agent_id":"a1","cwd":%q,"tool_name":"Bash","tool_input":{"command":"make clean"}}`, shop.ID(), ledger))
	dashboard := s.Dashboard(160, 40).WantText("shop  ⚠ in ../ledger Bash: make clean", "Runs in "+ledger)
	if listed := s.Must("agenttui", "ls"); !strings.Contains(listed, "in "+ledger+"  Bash: make clean") {
		t.Errorf("ls printed:\n%s", listed)
	}
	dashboard.Decide("d")
	answered()
}
