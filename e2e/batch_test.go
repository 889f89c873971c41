package e2e_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestIdenticalRequestsAreApprovedWithTwoKeys(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	var calls []*scene.Call
	for i := range 9 {
		calls = append(calls, s.Claude(fmt.Sprint("shop", i)).Prompt("check it").Asks("go vet ./..."))
	}
	dashboard := s.Dashboard(100, 30).WantText("Needs attention (9)", "9 rows  Bash: go vet ./...", "×9", "$ go vet")
	dashboard.Decide("a").WantText("Approve 9 requests", "$ go vet ./...", s.Project("shop0"), s.Project("shop8"))

	late := s.Claude("late").Prompt("check it").Asks("go vet ./...")
	calls[0].Deny()
	dashboard.WantText("Approve 8 requests · 1 dropped out", "✗ shop0").Decide("a").WantText("Approved 8 requests", "Needs attention (1)")
	for _, call := range calls[1:] {
		call.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)
	}
	late.WantHeld()
}

func TestAWarningStopsABatchAndTakesASecondPress(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	push := s.Claude("infra").Prompt("ship it").Asks("git push --force origin main")
	dashboard := s.Dashboard(80, 24).WantText("⚠ Bash: git push --force")

	dashboard.Decide("Space").WantText("1 marked").Decide("Space").WantText("2 marked")
	dashboard.Decide("a").WantText("Approve 1 request · 1 left out", "$ make build", "✗ infra")
	dashboard.Decide("a")
	build.WantOutcome(model.Approved, model.ActorUser)

	dashboard.WantText("$ git push").Decide("a").WantText("again to approve")
	s.Throughout(2*time.Second, func() error { return scene.Unless(push.State().Decision == nil, "the push was decided") })
	dashboard.Decide("a")
	push.WantOutcome(model.Approved, model.ActorUser)
}

func TestLsListsWarningsAndFolders(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Claude("billing").Prompt("ship it").Asks("make build")
	push := s.Claude("infra").Prompt("ship it")
	push.Asks("git push --force origin main")
	push.WantRow("a warning", func(row model.Session) bool { return row.Requests[0].Warnings.Any() })

	var listing struct {
		Sessions []struct {
			Title    string
			Requests []struct {
				Cwd      string
				Warnings []string
			}
		}
	}
	out := s.Must("agenttui", "ls", "--json")
	if err := json.Unmarshal([]byte(out), &listing); err != nil || len(listing.Sessions) != 2 {
		t.Fatalf("%v: %s", err, out)
	}
	for _, row := range listing.Sessions {
		request := row.Requests[0]
		if request.Cwd != s.Project(row.Title) || request.Warnings == nil || (len(request.Warnings) > 0) != (row.Title == "infra") {
			t.Errorf("%s: %+v", row.Title, request)
		}
	}
	if text := s.Must("agenttui", "ls"); !strings.Contains(text, "⚠ Bash: git push") || strings.Contains(text, "⚠ Bash: make") {
		t.Errorf("ls:\n%s", text)
	}
}
