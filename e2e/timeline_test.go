package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestComingBackToSessionsThatHaveExited(t *testing.T) {
	t.Parallel()
	s := readyWithRules(t, buildAndInstallRules)
	s.Repository("billing", scene.Files{"total.go": "round(each)\n"})

	api := s.Claude("api").Prompt("add paging").Fail("rate_limit")
	api.WantState(model.StateFailed)
	billing := s.Claude("billing").Prompt("round once")
	billing.Use(scene.Bash("npm install")).WantDecision()
	billing.Use(scene.Bash("make build")).WantPhase(steer.Ran)
	billing.Use(scene.Bash("make build")).WantPhase(steer.Ran)
	billing.Edits("total.go", "each", "sum")
	id := billing.ID()
	billing.Stop("Totals now round once.").Exit()
	s.WantOnly(api.ID())
	s.Eventually(func() error {
		listing, err := s.Client().Timeline(t.Context(), 0)
		hasFigures := slices.ContainsFunc(listing.Entries, func(e model.TimelineEntry) bool { return e.Session == id && e.Changes != nil && e.Usage != nil })
		return scene.Unless(hasFigures, "no entry has billing's figures: %+v, %v", listing, err)
	})
	s.Must("agenttui", "bridge", "stop")
	s.StartBridge()

	dashboard := s.Dashboard(120, 30).WantText("Timeline (3)").Press("4")
	dashboard.WantText("1 finished, 1 failed, 1 denied by a rule, 2 allowed by rules", "Totals now round once.", "+1 −1", "session ended")
	dashboard.Press("c").WantText("npm install", "make build", "total.go").Press("Escape").WantText("session ended")
	dashboard.Press("v").WantText("round(sum)").Press("Escape").WantText("session ended")

	api.Prompt("try again").Stop("Paging added.")
	dashboard.WantText("2 finished, 1 failed", "Paging added.")
	s.Eventually(func() error {
		listing, err := s.Client().Timeline(t.Context(), 0)
		return scene.Unless(err == nil && listing.Seen == listing.Latest, "the look has not arrived: %+v, %v", listing, err)
	})
	dashboard.Press("1").WantNoText("Timeline (").Press("4").WantText("nothing new", "Earlier")

	s.Curl(scene.Request{Path: "/v1/timeline?since=noon"}).WantStatus(http.StatusBadRequest)
	s.Curl(scene.Request{Path: "/v1/timeline/look", Body: new("{}")}).WantStatus(http.StatusBadRequest)
	s.Curl(scene.Request{Path: fmt.Sprintf("/v1/sessions/%.8s/work", id)}).WantStatus(http.StatusOK).WantBody("total.go")
	s.Curl(scene.Request{Path: "/v1/timeline", From: api}).WantStatus(http.StatusForbidden)
}
