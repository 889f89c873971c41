package e2e_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

var pauseFor = flag.Duration("pause", 3*bridgeclient.Heartbeat, "how long the dashboard and the bridge stay stopped; the default outlasts a watch's patience")

// stoppableDashboard runs below a shell, since tmux continues a pane's own process as soon as it stops.
func stoppableDashboard(s *scene.Scene) (*scene.Pane, *scene.Process) {
	pidFile := filepath.Join(s.Dir, "dashboard.pid")
	dashboard := s.Tmux().Window("desk").Enter(shellquote.Line("sh", "-c", `sh -c 'echo $$ >"$0"; exec agenttui' "$0"; true`, pidFile))
	dashboard.WantText("● connected")
	return dashboard, s.ProcessFromFile(pidFile)
}

func TestAPauseLeavesNoBacklogAndAHungTmuxNoDeadKeys(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := scene.New(t)
	calls := filepath.Join(s.Dir, "tmux-calls")
	s.Script("tmux", fmt.Sprintf(`echo >>%s; exec %s "$@"`, calls, shellquote.Line(scene.Tool(t, "tmux"))))
	s.Install()
	bridge := s.StartBridge()
	agents := s.NewTmux("agents")
	var claude *scene.Claude
	for i := range 100 {
		if project := fmt.Sprint("project", i); i < 90 {
			s.Claude(project)
		} else {
			claude = agents.Window(project).Claude("claude")
		}
	}
	dashboard, itsProcess := stoppableDashboard(s)
	dashboard.WantText("Idle (100)")
	paused := []*scene.Process{itsProcess, bridge}

	for _, process := range paused {
		process.Signal(syscall.SIGSTOP)
	}
	time.Sleep(*pauseFor)
	before := len(s.ReadFile(calls))
	for _, process := range paused {
		process.Signal(syscall.SIGCONT)
	}
	s.Throughout(2*settle, func() error {
		made := len(s.ReadFile(calls)) - before
		return scene.Unless(made <= 2, "the pause was followed by %d calls of tmux", made)
	})
	dashboard.WantText("● connected", "Idle (100)")
	if pid := s.Endpoint().PID; pid != bridge.PID {
		t.Errorf("the bridge was replaced by %d", pid)
	}

	server, _ := strconv.Atoi(agents.Do("display-message", "-p", "#{pid}"))
	s.Process(server).Signal(syscall.SIGSTOP)
	build := claude.Prompt("ship it").Asks("make build")
	dashboard.WantText("$ make build").Decide("a")
	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)
	dashboard.Press("Enter").Press("?").WantText("Next row")
}

func TestTwoPressesStayApartWhileTheDashboardGetsNoProcessorTime(t *testing.T) {
	t.Parallel()
	dashboard, itsProcess := stoppableDashboard(scene.Ready(t))
	dashboard.Press("2").WantText("Quarantine is empty") // it has now read the terminal's answers to its first questions
	itsProcess.Signal(syscall.SIGSTOP)
	resume := time.AfterFunc(settle, func() { _ = syscall.Kill(itsProcess.PID, syscall.SIGCONT) }) // a failure shows on the screen
	defer resume.Stop()
	dashboard.Press("3").Press("?").WantText("Next row")
}
