package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

// childWork returns a process's running children, and the page faults of those
// that have ended. No child can start without changing one or the other.
func childWork(s *scene.Scene, pid int) string {
	const childFaults = 8 // cminflt, counted from the field after the name
	_, stat, _ := strings.Cut(s.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)), ") ")
	running := s.Run("ps", "-o", "pid=", "--ppid", fmt.Sprint(pid)).Stdout
	return strings.Fields(stat)[childFaults] + " faults, and children: " + running
}

func TestIdleSessionsStartNoChildProcess(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := scene.Ready(t)
	var (
		pane   *scene.Pane
		claude *scene.Claude
	)
	for i := range 100 {
		project := fmt.Sprint("p", i)
		pane = s.Tmux().Window(project, "claude")
		claude = s.AwaitClaude(project)
	}
	pane.Attach()
	claude.Prompt("go").WantState(model.StateWorking)
	s.Ls()
	s.WantRows("100 rows with a pane", func(rows []model.Session) bool {
		placed := 0
		for _, row := range rows {
			if row.Pane != nil && row.Pane.Source == model.SourceTerminal {
				placed++
			}
		}
		return placed == 100
	})
	bridge := s.Bridge().PID
	before := childWork(s, bridge)

	// Nor does the work of a session that has its pane.
	for range 5 {
		claude.Runs("make").Finish("ok")
	}
	time.Sleep(30 * time.Second) // the claim is about this span, and the counter misses nothing in it
	if after := childWork(s, bridge); after != before {
		t.Errorf("the bridge started a child: from %q to %q", before, after)
	}
	s.Ls()
	if childWork(s, bridge) == before {
		t.Error("the counter missed the tmux call of ls")
	}
}
