package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
)

// pastTranscripts is how many past sessions are listed.
const pastTranscripts = 2000

func BenchmarkResume(b *testing.B) {
	const smallBytes, largeBytes, moreMegabytes = 100_000, 10_000_000, 10
	large, small := startPastSessions(b, largeBytes), startPastSessions(b, smallBytes)
	taken := inTurns(scaled(10), large.listPast, small.listPast)
	comparison{"List 2,000 past sessions of 10 MB", "0.1 MB", taken[0], taken[1], 1.5}.report(b)
	reportMemory(b, "Peak of dashboard and bridge with 2,000 past sessions of 10 MB, over 0.1 MB", large.peak(b)-small.peak(b), moreMegabytes)
}

// startPastSessions opens a dashboard on a machine whose transcripts are all links to one file, and so in the page cache.
func startPastSessions(b *testing.B, size int) longSession {
	b.Helper()
	s := scene.Ready(b)
	original := filepath.Join(s.Dir, "turns.jsonl")
	s.WriteFile(original, "")
	appendTurns(b, original, size)
	const title = `{"type":"ai-title","aiTitle":"Mend the targets"}` + "\n"
	s.WriteFile(original, strings.ReplaceAll(s.ReadFile(original), `"timestamp":`, `"cwd":"/src/billing","gitBranch":"main","timestamp":`)+title)
	for i := range pastTranscripts {
		folder := filepath.Join(s.Home, ".claude/projects", fmt.Sprint("project", i%50))
		check(b, os.MkdirAll(folder, 0o700))
		check(b, os.Link(original, filepath.Join(folder, fmt.Sprintf("session%d.jsonl", i))))
	}
	return longSession{openDashboard(b, s), s.Bridge()}
}

// listPast is the time from the key to the whole list.
func (l longSession) listPast() time.Duration {
	title := fmt.Sprintf("Resume (%d)", pastTranscripts)
	listed, pressed := l.dashboard.expect(showing(title)), time.Now()
	l.dashboard.press("N")
	took := listed().Sub(pressed)
	l.dashboard.press("\x1b")
	l.dashboard.await(func(screen string) bool { return !strings.Contains(screen, title) })
	return took
}
