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

// settle is how long a scenario watches for something that must not happen.
const settle = time.Second

func TestEscEndsATurnThoughNoHookFires(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("think hard")
	claude.WantState(model.StateWorking)
	claude.Esc().WantState(model.StateIdle)

	claude.Prompt("run it").Runs("make test")
	claude.WantState(model.StateWorking)
	claude.Esc().WantState(model.StateIdle)

	build := claude.Prompt("ship it").Asks("make build")
	claude.Esc().WantState(model.StateIdle)
	wantEndedByAgent(t, s, build)
}

// wantEndedByAgent accepts either name for a refusal in the pane, since Claude
// Code's files do not tell a No from an Esc.
func wantEndedByAgent(t *testing.T, s *scene.Scene, call *scene.Call) {
	t.Helper()
	record := s.WantRecord("the request", func(record model.Record) bool { return record.Request == call.Request.ID })
	if record.Actor != model.ActorAgent || (record.Outcome != model.Withdrawn && record.Outcome != model.AnsweredElsewhere) {
		t.Errorf("want an ending that is the agent's own: %+v", record)
	}
}

func TestAQuestionNeedsAttentionWithPermissionsBypassed(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("docs", "--dangerously-skip-permissions").Prompt("add storage")

	question := claude.Use(steer.Use{Tool: "AskUserQuestion", Input: json.RawMessage(databaseQuestion)})
	claude.WantState(model.StateQuestion)
	s.Dashboard(120, 30).WantText("Needs attention (1)", "Which database?", "Postgres")
	question.AllowInPane()
	claude.WantState(model.StateWorking)
}

func TestATurnIsNotDoneWhileASubagentRuns(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	claude := s.Claude("billing").Prompt("research it")
	subagent := claude.BackgroundSubagent("Explore")
	claude.BackgroundShell("npm run dev")

	claude.Stop("Waiting for the subagent.")
	marker := s.Claude("marker").Prompt("go").Stop("Done.") // an alert for the first Stop would come before this one
	watcher.WantAlerts(marker.Key())
	claude.WantState(model.StateWorking)

	subagent.End()
	claude.Stop("Found it.").WantState(model.StateDone) // the shell still runs
	watcher.WantAlerts(marker.Key(), claude.Key())
}

func TestBareSessionStartsMakeNoNoise(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	var living []model.SessionID
	for i := range 20 {
		if claude := s.Claude(fmt.Sprint("project", i)); i%2 == 0 {
			claude.Kill()
		} else {
			living = append(living, claude.ID())
		}
	}

	s.WantOnly(living...)
	watcher.WantNever("other than idle", func(row model.Session) bool { return row.State != model.StateIdle })
	watcher.WantAlerts(s.Claude("marker").Prompt("go").Stop("Done.").Key())
}

func TestAFailedTurnNeedsAttention(t *testing.T) {
	t.Parallel()
	claude := scene.Ready(t).Claude("billing").Prompt("ship it")

	if row := claude.Fail("rate_limit").WantState(model.StateFailed); !strings.Contains(row.Summary, "rate") {
		t.Errorf("the row does not say why: %q", row.Summary)
	}
	claude.Prompt("try again").WantState(model.StateWorking)
}

func TestLateNotificationsChangeNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	claude.Asks("make build").Approve().WantPhase(steer.Ran)
	watcher := s.Watch()

	claude.Notify("permission_prompt").Stop("Shipped.").Notify("idle_prompt").Rename("marker")
	watcher.WantOnce("renamed", func(row model.Session) bool { return row.Topic == "marker" })
	watcher.WantNever("waiting or idle", func(row model.Session) bool { return row.State == model.StateWaiting || row.State == model.StateIdle })
	claude.WantState(model.StateDone)
}

func TestAFailedToolIsNotAFailedTurn(t *testing.T) {
	t.Parallel()
	claude := scene.Ready(t).Claude("billing").Prompt("ship it")
	test := claude.Runs("make test")
	claude.WantRow("the command", func(row model.Session) bool { return row.Summary == "Bash: make test" })

	test.Break("exit status 1")
	claude.WantRow("work and no command", func(row model.Session) bool {
		return row.State == model.StateWorking && row.Summary != "Bash: make test"
	})
}
