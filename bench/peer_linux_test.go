package bench

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
)

var peerPath = flag.String("peer", "", "the absolute `path` of an agent-deck binary to compare with")

// peerTick is agent-deck's own refresh interval.
const peerTick = 2 * time.Second

func BenchmarkPeer(b *testing.B) {
	if *peerPath == "" {
		b.Skip("no -peer to compare with")
	}
	if os.Getpid() != 1 {
		b.Fatal("agent-deck signals tmux clients all over the machine, so it needs namespaces of its own: see docs/performance.md")
	}
	b.Run("Paint", peerPaint)
	b.Run("Idle", peerIdle)
}

// newPeerScene returns a scene with agent-deck's hooks and its default settings.
func newPeerScene(b *testing.B) *scene.Scene {
	b.Helper()
	s := scene.New(b)
	s.Link("agent-deck", *peerPath)
	s.Need("tmux", "bash")
	s.Setenv("AGENTDECK_SKIP_UPDATE_CHECK", "1")
	// Any config file keeps the first-run wizard away.
	s.WriteFile(filepath.Join(s.Home, ".config", "agent-deck", "config.toml"), "[updates]\ncheck_enabled = false\n")
	s.Tmux()
	s.Must("agent-deck", "hooks", "install")
	return s
}

// startPeerSessions starts several at once, since each start takes seconds.
func startPeerSessions(s *scene.Scene, projects ...string) []*scene.Claude {
	for _, project := range projects {
		s.Must("agent-deck", "add", "-c", "claude", "-t", project, s.Project(project))
	}
	var starts []*scene.Process
	for _, project := range projects {
		starts = append(starts, s.Start("agent-deck", "session", "start", project))
	}
	var agents []*scene.Claude
	for i, project := range projects {
		starts[i].Wait()
		agents = append(agents, s.AwaitClaude(project))
	}
	return agents
}

func peerPaint(b *testing.B) {
	s := scene.Ready(b)
	a, dashboard := startAgent(b, s), openDashboard(b, s)

	theirs := newPeerScene(b)
	claude := startPeerSessions(theirs, "billing")[0]
	deck := openTerminal(b, theirs, "agent-deck")
	running, waiting := regexp.MustCompile(`● +billing`).MatchString, regexp.MustCompile(`◐ +billing`).MatchString
	request := bash("PermissionRequest", "make build")
	request.Session, request.Cwd = claude.ID(), theirs.Project("billing")

	taken := inTurns(scaled(15), func() time.Duration { return a.paintRequest(dashboard) }, func() time.Duration {
		claude.Prompt("carry on")
		deck.await(running)
		rest(0, peerTick)
		painted, began := deck.expect(waiting), time.Now()
		claude.Send(request.Event, request.encode())
		return painted().Sub(began)
	})
	comparison{"Request sent to its row painted", "agent-deck", taken[0], taken[1], 1.0 / 25}.report(b)
}

func peerIdle(b *testing.B) {
	theirs, sessions := newPeerScene(b), scaled(100)
	projects := make([]string, sessions)
	for i := range projects {
		projects[i] = fmt.Sprint("project", i)
	}
	for batch := range slices.Chunk(projects, workingShare) {
		startPeerSessions(theirs, batch...)[0].Prompt("carry on")
	}
	s := scene.Ready(b)
	addIdleSessions(s, sessions, false)
	ours := []int{openDashboard(b, s).PID, s.Bridge().PID}
	deck := openTerminal(b, theirs, "agent-deck")
	deck.await(showing("project0"))
	time.Sleep(2 * idleWindow) // it connects to each session as it starts
	taken := idleCPU(ours, []int{deck.PID})
	comparison{idleLabel(sessions), "agent-deck", taken[0], taken[1], 0}.report(b)
}
