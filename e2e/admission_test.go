package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestAnAgentMayReadButChangeNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude, other := s.Claude("billing").Prompt("ship it"), s.Claude("other")
	build := claude.Asks("make build")

	for _, agent := range []*scene.Claude{claude, other} {
		for _, command := range []string{"approve " + string(build.Request.ID), "deny " + string(build.Request.ID), "quarantine " + claude.Short(), "bridge stop"} {
			if output := agent.Shell("agenttui " + command); output.Code != 1 || !strings.Contains(output.Stderr, "agent") {
				t.Errorf("an agent ran %q and got %+v", command, output)
			}
		}
	}
	if output := claude.Shell("agenttui ls"); !strings.Contains(output.Stdout, "make build") {
		t.Errorf("an agent cannot read: %+v", output)
	}
	build.WantHeld()
}

func TestOnlyACommandAtATerminalIsTheUser(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")

	typed := claude.Asks("make typed")
	s.Tmux().Window("desk").Enter("agenttui approve " + string(typed.Request.ID))
	if record := typed.WantOutcome(model.Approved, model.ActorUser); record.Via != model.ViaCommand {
		t.Errorf("want a decision by command: %+v", record)
	}
	claude.Asks("make scripted").Approve().WantOutcome(model.Approved, model.ActorScript)

	claimed := claude.Asks("make claimed")
	s.Curl(scene.Request{
		Path: "/v1/requests/" + string(claimed.Request.ID) + "/answer", Body: new(`{"outcome":"denied"}`),
		Headers: []string{"Agenttui-Actor: user"},
	}).WantStatus(http.StatusOK)
	claimed.WantOutcome(model.Denied, model.ActorScript)
}

func TestEveryRouteNeedsTheSecret(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	for _, path := range []string{"/", "/v1/info", "/v1/sessions", "/v1/watch", "/v1/requests/r1", "/agent-state/a/b"} {
		s.Curl(scene.Request{Path: path, Secret: new("")}).WantStatus(http.StatusUnauthorized)
	}
	for _, path := range []string{"/v1/reports", "/v1/requests", "/v1/history", "/v1/pins", "/v1/launches", "/v1/stop"} {
		s.Curl(scene.Request{Path: path, Body: new("{}"), Secret: new("wrong")}).WantStatus(http.StatusUnauthorized)
	}
	if url := s.Endpoint().URL; url != "" {
		t.Errorf("TCP is on by default, at %s", url)
	}
}

func TestTCPTakesReportsButNeverDecisions(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `listen = "127.0.0.1:0"`)
	claude := s.Claude("billing").Prompt("ship it")
	post := scene.Request{TCP: true, Path: "/agent-state", Body: approvalRequest(claude, "yours-1", "Bash", "make build")}

	for _, header := range []string{"Host: elsewhere.example", "Origin: http://localhost"} {
		fromBrowser := post
		fromBrowser.Headers = []string{header}
		s.Curl(fromBrowser).WantStatus(http.StatusForbidden)
	}
	stranger := post
	stranger.Body = new(strings.Replace(*post.Body, fmt.Sprint(`"pid":`, claude.PID), fmt.Sprint(`"pid":`, s.Start("sleep", "600").PID), 1))
	s.Curl(stranger).WantStatus(http.StatusForbidden)
	s.WantSection(model.SectionAttention)

	s.Curl(post).WantStatus(http.StatusNoContent)
	request := string(claude.WantState(model.StateApproval).Requests[0].ID)
	for _, path := range []string{"/v1/requests/" + request + "/answer", "/v1/sessions/" + claude.Short() + "/quarantine", "/v1/stop"} {
		s.Curl(scene.Request{TCP: true, Path: path, Body: new(`{"outcome":"approved"}`)}).WantStatus(http.StatusForbidden)
	}

	s.Must("agenttui", "deny", request, "--reason", "not now")
	s.Curl(scene.Request{TCP: true, Path: "/agent-state/" + string(claude.ID()) + "/yours-1"}).
		WantStatus(http.StatusOK).WantBody(`"outcome":"denied"`).WantBody(`"actor":"script"`).WantBody(`"reason":"not now"`)
}

func TestARepeatedPostIsTheSameRequest(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	post := func(command string) scene.Response {
		return s.Curl(scene.Request{Path: "/agent-state", Body: approvalRequest(claude, "yours-1", "Bash", command), From: claude})
	}

	post("make build").WantStatus(http.StatusNoContent)
	post("make build").WantStatus(http.StatusNoContent)
	post("make purge").WantStatus(http.StatusConflict)
	if requests := claude.WantState(model.StateApproval).Requests; len(requests) != 1 || requests[0].Summary != "Bash: make build" {
		t.Errorf("want the first request alone: %+v", requests)
	}

	s.Must("agenttui", "approve", string(claude.WantState(model.StateApproval).Requests[0].ID))
	id := claude.ID()
	claude.Exit()
	claude = s.Claude("billing", "--resume", string(id)).Prompt("again")
	post("make build").WantStatus(http.StatusConflict).WantBody("an earlier process")
}

func TestABadReportIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")

	// Our own reports carry their payload twice, once in base64.
	for path, limit := range map[string]int{"/agent-state": model.MaxReportBytes, "/v1/reports": 3 * model.MaxReportBytes, "/v1/requests": 3 * model.MaxReportBytes} {
		for _, bad := range []struct {
			body   string
			status int
			cause  string
		}{
			{"", http.StatusBadRequest, "empty"},
			{`{"event":`, http.StatusBadRequest, "JSON"},
			{`["done"]`, http.StatusBadRequest, ""},
			{`{"x":` + strings.Repeat("[", 101) + strings.Repeat("]", 101) + "}", http.StatusBadRequest, "100"},
			{`{"x":"` + strings.Repeat("a", limit) + `"}`, http.StatusRequestEntityTooLarge, "16 MiB"},
		} {
			s.Curl(scene.Request{Path: path, Body: &bad.body, From: claude}).WantStatus(bad.status).WantBody(bad.cause)
		}
	}
	s.WantOnly(claude.ID())
	build.WantHeld().Approve().WantPhase(steer.Ran)
}

func TestUnknownEventsAndFieldsAreTolerated(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")

	claude.Send("Notification", fmt.Appendf(nil, `{"session_id":%q,"hook_event_name":"Daydream","about":{"sheep":3}}`, claude.ID()))
	claude.Send("PreToolUse", fmt.Appendf(nil,
		`{"session_id":%q,"hook_event_name":"PreToolUse","tool_name":"Teleport","tool_input":{"to":"mars"},"tool_use_id":"t1","mood":[1]}`, claude.ID()))
	claude.WantRow("the new tool", func(row model.Session) bool {
		return row.State == model.StateWorking && strings.Contains(row.Summary, "Teleport")
	})
	s.WantOnly(claude.ID())
}

func TestABadConfigNamesItsFileLineAndKey(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	for key, line := range map[string]string{"orphan_after": `orphan_after = "soon"`, "orphan_actoin": `orphan_actoin = "deny"`} {
		s.Configure("# mine", line)
		s.MustFail("config.toml:2", "agenttui", "bridge")
		s.MustFail(key, "agenttui", "bridge")
	}
}
