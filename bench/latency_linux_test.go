package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bench/job"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

const (
	// settle lets the last sample's frames and writes finish.
	settle = 50 * time.Millisecond
	frame  = time.Second / 60
	// reading outlasts the dashboard's guard against a key that comes too soon.
	reading = time.Second
)

func BenchmarkHook(b *testing.B) {
	a := startAgent(b, scene.Ready(b))
	empty := job.Run{Argv: []string{scene.Build(b, "./bench/empty")}}
	// Each side waits for the bridge to be done with the last hook, which would slow the floor too.
	const pause = 5 * time.Millisecond
	taken := inTurns(scaled(500),
		func() time.Duration { rest(pause, pause); return a.statusHook() },
		func() time.Duration { rest(pause, pause); return a.run(empty) })
	comparison{"Status hook, exec to exit", "an empty Go program", taken[0], taken[1], 2.5}.report(b)
}

func BenchmarkPaint(b *testing.B) {
	s := scene.Ready(b)
	a, dashboard, bare := startAgent(b, s), openDashboard(b, s), openBare(b, s)
	wake := job.Run{Argv: []string{scene.Build(b, "./bench/empty")}, Wake: bare.PID}
	wakings := 0
	taken := inTurns(scaled(150), func() time.Duration { return a.paintRequest(dashboard) }, func() time.Duration {
		wakings++
		rest(settle, frame)
		painted := bare.expect(showing(fmt.Sprintf("woken %d times", wakings)))
		began := a.start(wake)().Began
		return painted().Sub(began)
	})
	comparison{"Request sent to its row painted", "bare Bubble Tea, woken by an empty process", taken[0], taken[1], 1.5}.report(b)
}

func openBare(b *testing.B, s *scene.Scene) *terminal {
	b.Helper()
	bare := openTerminal(b, s, scene.Build(b, "./bench/bare"))
	bare.await(showing("woken 0 times"))
	return bare
}

// paintRequest times a request from its hook's exec until the dashboard shows it.
func (a *agent) paintRequest(dashboard *terminal) time.Duration {
	a.b.Helper()
	command := a.command()
	rest(settle, frame)
	painted := dashboard.expect(showing("Bash: " + command))
	exited := a.start(a.hook(bash("PermissionRequest", command)))
	shown := painted()

	row := a.wantRow(func(row model.Session) bool { return len(row.Requests) == 1 })
	a.scene.Must("agenttui", "deny", string(row.Requests[0].ID))
	return shown.Sub(exited().Began)
}

func BenchmarkApprove(b *testing.B) {
	// A letter would wait to see whether a word follows.
	const ctrlY = "\x19"
	s := scene.Ready(b, "[keys]", `approve = "ctrl+y"`)
	a, dashboard := startAgent(b, s), openDashboard(b, s)
	approve := func() time.Duration {
		command := a.command()
		exited := a.start(a.hook(bash("PermissionRequest", command)))
		dashboard.await(showing("Bash: " + command))
		rest(reading, frame)
		pressed := time.Now()
		dashboard.press(ctrlY)
		span := exited()
		if !strings.Contains(span.Stdout, `"allow"`) {
			b.Fatalf("the hook printed %q", span.Stdout)
		}
		return span.Ended.Sub(pressed)
	}
	taken := inTurns(scaled(25), approve, func() time.Duration { rest(settle, frame); return a.statusHook() }, timedSync(b, s))

	allowance := float64(taken[2].percentile(50)) / float64(taken[1].percentile(50))
	against := fmt.Sprintf("a status hook (an fsync is %.2f of one)", allowance)
	comparison{"Approve key to the hook's exit", against, taken[0], taken[1], 2 + allowance}.report(b)
}

// timedSync returns a measure of one fsync on the journal's disk.
func timedSync(b *testing.B, s *scene.Scene) func() time.Duration {
	b.Helper()
	file, err := os.Create(filepath.Join(s.State, "floor"))
	check(b, err)
	b.Cleanup(func() { file.Close() })
	return func() time.Duration {
		_, err := file.Write(make([]byte, 4096))
		check(b, err)
		began := time.Now()
		check(b, file.Sync())
		return time.Since(began)
	}
}
