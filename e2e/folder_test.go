package e2e_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestARequestShowsTheFolderThatItWouldRunIn(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	shop, ledger := s.Project("shop"), s.Project("ledger")
	s.Dashboard(120, 30) // with none, a subagent's request is handed back at once
	claude := s.Claude("shop").Prompt("tidy up")
	claude.Asks("make build")
	claude.SendAsync("PermissionRequest", fmt.Appendf(nil,
		`{"hook_event_name":"PermissionRequest","session_id":%q,"cwd":%q,"agent_id":"a-1","tool_name":"Bash","tool_input":{"command":"make clean"}}`,
		claude.ID(), ledger))
	claude.WantRow("two requests", func(row model.Session) bool { return len(row.Requests) == 2 })

	row := s.Ls().Sessions[0]
	if row.Cwd != shop || row.Title != "shop" {
		t.Errorf("the session moved to %s, as %s", row.Cwd, row.Title)
	}
	for i, want := range []struct {
		cwd      string
		warnings []string
	}{{shop, nil}, {ledger, []string{"outside the project: " + ledger}}} {
		request := row.Requests[i]
		detail, err := s.Client().Detail(t.Context(), request.ID)
		if err != nil || request.Cwd != want.cwd || !slices.Equal(detail.Warnings, want.warnings) {
			t.Errorf("%s runs in %s with warnings %q (%v), want %+v", request.Summary, request.Cwd, detail.Warnings, err, want)
		}
	}
}
