package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

const byClassifier = "Blocked by classifier"

func TestABlockShowsInTheAgentsNameAndRepeatedOnesAlertOnce(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher, dashboard := s.Watch(), s.Dashboard(160, 36)
	long := "git push --force origin main # " + strings.Repeat("x", 300) + " end"
	claude := s.Claude("billing").Prompt("ship it").Blocks("t1", long, byClassifier)
	dashboard.WantText("Working (1)", "Auto mode blocked Bash: git push", byClassifier)

	claude.Blocks("t1", long, byClassifier).Blocks("t2", "rm -rf build", byClassifier) // as from a hook that is installed twice
	claude.WantState(model.StateWorking)
	claude.Blocks("t3", "make deploy", "It deploys to production")
	dashboard.WantText("Needs attention (1)", "Blocked by auto mode", "It deploys to production")
	watcher.WantAlerts(claude.Key())
	claude.Blocks("t4", "make deploy-now", byClassifier)
	later := s.Claude("docs").Prompt("write").Stop("Written.")
	watcher.WantAlerts(claude.Key(), later.Key())

	dashboard.Press("3").WantText("blocked by auto mode", "make deploy-now", "Nobody was asked", byClassifier).WantNoText("by you")
	records := s.Log("--outcome", "blocked", "--full")
	if len(records) != 4 || records[0].Input.Command != long || len(s.Log("--outcome", "denied")) != 0 {
		t.Fatalf("the log is %+v", records)
	}
	if log := s.Must("agenttui", "log"); !strings.Contains(log, "blocked by agent") || !strings.Contains(log, "reason: It deploys to production") {
		t.Errorf("the log says:\n%s", log)
	}
	s.MustFail("blocked by agent", "agenttui", "approve", string(records[0].Request))

	s.Must("agenttui", "bridge", "stop")
	s.Bridge() // the dashboard starts the next
	claude.Blocks("t4", "make deploy-now", byClassifier).WantState(model.StateBlocked)
	if row := claude.Prompt("leave it").WantState(model.StateWorking); row.Reason != "" || len(s.Log()) != 4 {
		t.Errorf("the row is %+v, and the log %+v", row, s.Log())
	}
}

func TestATranscriptTellsOfBlocksAndTheirReasons(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it").Blocks("t1", "git push -f", byClassifier)
	transcript, err := os.OpenFile(claude.Status().Transcript, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer transcript.Close()
	write := func(role, denial string, block scene.Fields) {
		t.Helper()
		line := scene.Fields{"type": role, "timestamp": time.Now(), "toolDenialKind": denial, "message": scene.Fields{"content": []scene.Fields{block}}}
		if err := json.NewEncoder(transcript).Encode(line); err != nil {
			t.Fatal(err)
		}
	}
	block := func(id, denial, result string) {
		write("user", denial, scene.Fields{"type": "tool_result", "tool_use_id": id, "is_error": true, "content": result})
	}

	block("t1", "automode-blocked", "Denied by the classifier. Reason: [Git Destructive]. If you have other tasks, go on.")
	write("assistant", "", scene.Fields{"type": "tool_use", "id": "t2", "name": "Bash", "input": scene.Fields{"command": "make deploy"}})
	block("t2", "automode-unavailable", "The classifier is unavailable.")
	for summary, reason := range map[string]string{"Bash: git push -f": byClassifier + ": [Git Destructive]", "Bash: make deploy": "The classifier is unavailable"} {
		s.WantRecord(summary, func(r model.Record) bool {
			return r.Summary == summary && r.Reason == reason && r.Outcome == model.Blocked && r.Actor == model.ActorAgent
		})
	}
	if records := s.Log(); len(records) != 2 {
		t.Errorf("the log is %+v", records)
	}
}

func TestABlockThatABusyBridgeMissedIsRecordedLate(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	claude.WantState(model.StateWorking)
	bridge := s.Bridge()
	bridge.Signal(syscall.SIGSTOP)
	claude.Blocks("t1", "echo "+strings.Repeat("<", 1<<18), byClassifier).Stop(strings.Repeat("<", 70_000) + " Go on?")
	bridge.Signal(syscall.SIGCONT)

	if row := claude.WantState(model.StateDone); !strings.Contains(row.Reason, byClassifier) || !strings.HasSuffix(row.Message, "Go on?") {
		t.Errorf("the row has the reason %q, and a message of %d bytes", row.Reason, len(row.Message))
	}
	s.WantRecord("blocked", func(r model.Record) bool { return r.Outcome == model.Blocked })
}
