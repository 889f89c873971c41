package e2e_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

func startWorking(s *scene.Scene, count int) []*scene.Claude {
	sessions := make([]*scene.Claude, count)
	for i := range sessions {
		sessions[i] = s.Claude(fmt.Sprint("project", i)).Prompt("go")
	}
	wantAll(s, count, "working", func(row model.Session) bool { return row.State == model.StateWorking })
	return sessions
}

func wantAll(s *scene.Scene, count int, what string, is func(model.Session) bool) []model.Session {
	return s.WantRows(fmt.Sprint(count, " rows ", what), func(rows []model.Session) bool {
		matching := 0
		for _, row := range rows {
			if is(row) {
				matching++
			}
		}
		return matching == count && len(rows) == count
	})
}

func TestASlowSyncCostsNoOtherSessionItsRequest(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	s.StartBridge(s.SlowDisk(400 * time.Millisecond)...)
	sessions := startWorking(s, 2)
	deciding := sessions[0].Asks("make one")
	for round := range 3 {
		approve := s.Start("agenttui", "approve", string(deciding.Request.ID))
		next := sessions[(round+1)%2].Asks(fmt.Sprint("make ", round)).WantHeld()
		if output := approve.Wait(); output.Code != 0 {
			t.Fatalf("approve gave %+v", output)
		}
		deciding.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorScript)
		deciding = next
	}
}

func TestTheLogHasWhatHasEndedThoughTheDiskIsSlow(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	s.StartBridge(s.SlowDisk(400 * time.Millisecond)...)
	sessions := startWorking(s, 2)
	deciding, answered := sessions[0].Asks("make one"), sessions[1].Asks("make two")

	s.Start("agenttui", "approve", string(deciding.Request.ID))
	answered.AllowInPane().WantSilentHook()
	if records := s.Log("--outcome", string(model.AnsweredElsewhere)); len(records) != 1 {
		t.Errorf("the log has %+v", records)
	}
}

func TestOfAnswersThatRaceASlowSyncOneWins(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	s.StartBridge(s.SlowDisk(400 * time.Millisecond)...)
	build := s.Claude("billing").Prompt("go").Asks("make build")

	approving, denying := s.Start("agenttui", "approve", string(build.Request.ID)), s.Start("agenttui", "deny", string(build.Request.ID))
	won, lost, outcome, phase := approving.Wait(), denying.Wait(), model.Approved, steer.Ran
	if won.Code != 0 {
		won, lost, outcome, phase = lost, won, model.Denied, steer.Denied
	}
	if won.Code != 0 || lost.Code != 1 || !strings.Contains(lost.Stderr, "already ended: "+string(outcome)) {
		t.Fatalf("the answers gave %+v and %+v", won, lost)
	}
	build.WantPhase(phase).WantOutcome(outcome, model.ActorScript)
}

func TestAHugeRequestCostsNoOtherSessionItsOwn(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := readyForHugePayloads(t)
	sessions := startWorking(s, 26)
	page, _ := json.Marshal(map[string]string{"file_path": "page.html", "content": strings.Repeat("<p class=\"x\">a &amp; b</p>\n", 5<<20/27)})

	sessions[0].Use(steer.Use{Tool: "Write", Input: page, Ask: true})
	for _, claude := range sessions[1:] {
		claude.Use(scene.Bash("make build"))
	}
	wantAll(s, len(sessions), "with a held request", func(row model.Session) bool { return len(row.Requests) == 1 && row.Requests[0].Answerable })
}

// This test is not parallel, since it takes every core on purpose.
func TestSixtySessionsAskAtOnceOnBusyCores(t *testing.T) {
	stress.Test(t)
	const count = 60
	s := readyForHugePayloads(t) // sixty hooks at once with the race detector would only measure that
	sessions := startWorking(s, count)
	dashboard := s.Dashboard(120, 40)
	for range 2 * runtime.NumCPU() {
		s.Start("sh", "-c", "while :; do :; done")
	}
	together := func(step func(i int, claude *scene.Claude)) {
		var steps sync.WaitGroup
		for i, claude := range sessions {
			steps.Go(func() { step(i, claude) })
		}
		steps.Wait()
	}

	calls := make([]*scene.Call, count)
	together(func(i int, claude *scene.Claude) { calls[i] = claude.Use(scene.Bash(fmt.Sprint("make part", i))) })
	wantAll(s, count, "that need attention", func(row model.Session) bool {
		return row.Section == model.SectionAttention && strings.HasPrefix(row.Summary, "Bash: make part")
	})
	dashboard.WantText(fmt.Sprintf("Needs attention (%d)", count))

	together(func(i int, claude *scene.Claude) {
		calls[i].AllowInPane().WantPhase(steer.Ran)
		claude.Stop("Built.")
	})
	wantAll(s, count, "done", func(row model.Session) bool { return row.State == model.StateDone && row.Message == "Built." })
	s.Eventually(func() error {
		records := s.Log()
		return scene.Unless(len(records) == count, "%d requests have %d records", count, len(records))
	})
	t.Logf("dropped: %v", s.Dropped())
}

func TestABridgeShortOfFilesHandsRequestsBackAndSaysSo(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := scene.New(t)
	s.Install()
	s.StartBridge("sh", "-c", `ulimit -n 64; exec "$@"`, "sh")
	sessions := startWorking(s, 30)
	for _, claude := range sessions {
		claude.Use(scene.Bash("make one"))
		claude.Use(scene.Bash("make two"))
	}

	rows := wantAll(s, len(sessions), "that need attention", func(row model.Session) bool { return row.Section == model.SectionAttention && row.Alive })
	wantDiagnosis(t, s, "dropped", "warn", "open_files")
	s.Must("agenttui", "approve", string(rows[0].Requests[0].ID))
}
