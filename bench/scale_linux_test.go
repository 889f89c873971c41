package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bench/job"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

const (
	idleWindow = 5 * time.Second
	// workingShare of the idle sessions are in mid-turn, with a clock on their row.
	workingShare = 4
)

func BenchmarkIdle(b *testing.B) {
	s, sessions := scene.Ready(b), scaled(100)
	// The client shows the dashboard, whose clocks keep its terminal busy.
	dashboard := s.Dashboard(columns, rows)
	dashboard.Attach()
	addIdleSessions(s, sessions, true)
	taken := idleCPU([]int{dashboard.Process().PID, s.Bridge().PID}, []int{openBare(b, s).PID})
	comparison{idleLabel(sessions) + ", half of them done", "bare Bubble Tea", taken[0], taken[1], 0.2}.report(b)
}

func idleLabel(sessions int) string {
	return fmt.Sprintf("Idle CPU in %s, %d sessions", idleWindow, sessions)
}

// addIdleSessions starts sessions in tmux panes.
func addIdleSessions(s *scene.Scene, sessions int, halfDone bool) {
	for i := range sessions {
		project := fmt.Sprint("project", i)
		pane := s.Tmux().Window(project, "claude")
		claude := s.AwaitClaude(project)
		claude.WantPane(pane, model.SourceTerminal)
		switch {
		case i%workingShare == 0:
			claude.Prompt("carry on")
		case i%2 == 1 && halfDone:
			claude.Prompt("finish").Stop("Finished.").WantState(model.StateDone)
		}
	}
}

// idleCPU samples families of processes over the same windows.
func idleCPU(families ...[]int) []samples {
	taken, last := make([]samples, len(families)), make([]time.Duration, len(families))
	for window := range scaled(6) + 1 {
		time.Sleep(idleWindow)
		for i, family := range families {
			total := familyCPU(family...)
			if window > 0 {
				taken[i] = append(taken[i], total-last[i])
			}
			last[i] = total
		}
	}
	return taken
}

func BenchmarkEvent(b *testing.B) {
	among := func(sessions int) func() time.Duration {
		s := scene.Ready(b)
		a := startAgent(b, s) // first, so that its row is at the top
		addCrowd(s, sessions)
		dashboard, bridge := openDashboard(b, s), s.Bridge()
		return func() time.Duration {
			command := a.command()
			rest(settle, frame)
			before := ownCPU(bridge.PID) + ownCPU(dashboard.PID)
			a.run(a.hook(bash("PreToolUse", command)))
			dashboard.await(showing(command))
			spent := ownCPU(bridge.PID) + ownCPU(dashboard.PID) - before
			a.run(a.hook(bash("PostToolUse", command)))
			return spent
		}
	}
	many := scaled(1000)
	taken := inTurns(scaled(100), among(many), among(10))
	comparison{fmt.Sprintf("CPU for an event and its frame, %d sessions", many), "10 sessions", taken[0], taken[1], 2}.report(b)
}

func BenchmarkStart(b *testing.B) {
	with := func(outcomes int) func() time.Duration {
		s := scene.New(b)
		s.Install()
		storeOutcomes(b, home.At(s.State), outcomes)
		s.Claude("billing").Prompt("carry on")
		return func() time.Duration {
			dashboard := openTerminal(b, s, "agenttui")
			painted := dashboard.await(func(screen string) bool {
				return strings.Contains(screen, "● connected") && strings.Contains(screen, "billing")
			})
			bridge := s.Bridge()
			dashboard.Kill()
			s.Must("agenttui", "bridge", "stop")
			bridge.WantGone()
			return painted.Sub(dashboard.opened)
		}
	}
	many := scaled(100_000)
	taken := inTurns(scaled(40), with(many), with(0))
	comparison{fmt.Sprintf("Start to first full frame, %d outcomes", many), "an empty journal", taken[0], taken[1], 1.2}.report(b)
}

func storeOutcomes(b *testing.B, folder home.Home, count int) {
	b.Helper()
	check(b, folder.Prepare())
	store, err := journal.Open(folder.Journal(), journal.Options{})
	check(b, err)
	defer store.Close()
	for i := range count {
		id, content := model.RequestID(fmt.Sprintf("%s%d", journal.MintID(), i)), model.Content{Tool: "Bash", Command: fmt.Sprint("make target", i)}
		store.StageDetail(model.Detail{ID: id, Content: content, Payload: bash("PermissionRequest", content.Command).encode()})
		store.StageRecord(model.Record{
			Time: time.Now().Add(time.Duration(i-count) * time.Minute), Agent: "claude", Session: model.SessionID(fmt.Sprint("session", i/50)),
			Request: id, Tool: content.Tool, Summary: content.Summary(), Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorUser},
		})
		if i%1000 == 0 || i == count-1 {
			<-store.Written()
		}
	}
}

func BenchmarkMemory(b *testing.B) {
	s := scene.Ready(b)
	openDashboard(b, s)
	for _, step := range []struct {
		sessions int
		atMost   float64
	}{{scaled(100), 40}, {scaled(1000), 100}} {
		addCrowd(s, step.sessions)
		reportMemory(b, fmt.Sprint("The bridge with ", step.sessions, " sessions"), residentMegabytes(b, s.Bridge().PID), step.atMost)
	}
}

func BenchmarkMemoryOverEvents(b *testing.B) {
	const steps, flatWithin = 20, 1.1
	s, events := scene.Ready(b), scaled(1_000_000)
	a := startAgent(b, s)
	addCrowd(s, scaled(100))
	// The heap rises and falls with each collection, so the peaks of two stretches are compared.
	var first, last float64
	for step := range steps {
		check(b, a.driver.Call(steer.Service+".Flood", job.Flood{Session: a.key, Events: events / steps}, nil))
		switch resident := residentMegabytes(b, s.Bridge().PID); {
		case step < steps/4:
			first = max(first, resident)
		case step >= steps-steps/4:
			last = max(last, resident)
		}
	}
	reportMemory(b, fmt.Sprintf("Its peak in the first quarter of %d events", events), first, 40)
	reportMemory(b, "Its peak in the last quarter", last, flatWithin*first)
}
