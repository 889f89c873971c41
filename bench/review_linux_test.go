package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// changedLines is how many lines of each file's diff are added or removed.
const changedLines = 100

// source is a Go file in which every other line depends on a word.
func source(file int, word string) string {
	var text strings.Builder
	for line := range changedLines / 2 {
		fmt.Fprintf(&text, "var total%d_%d = round(%s, %d, \"cents\")\n// Line %[2]d stays as it is.\n", file, line, word, line)
	}
	return text.String()
}

// finishedWork returns a dashboard whose one session has changed so many files.
func finishedWork(b *testing.B, files int) (*scene.Scene, *terminal) {
	b.Helper()
	s, before := scene.Ready(b), scene.Files{}
	name := func(file int) string { return fmt.Sprintf("part%02d/file%03d.go", file/10, file) }
	for file := range files {
		before[name(file)] = source(file, "each")
	}
	dir := s.Repository("billing", before)
	for file := range files {
		s.WriteFile(filepath.Join(dir, name(file)), source(file, "sum"))
	}
	s.Claude("billing").Prompt("round once").Stop("Rounded").WantRow("its changes", func(row model.Session) bool { return row.Changes != nil })
	dashboard := openDashboard(b, s)
	dashboard.await(showing("Rounded"))
	return s, dashboard
}

// answer times a key until the screen shows a text.
func (t *terminal) answer(key, text string) time.Duration {
	t.b.Helper()
	painted, pressed := t.expect(showing(text)), time.Now()
	t.press(key)
	return painted().Sub(pressed)
}

func BenchmarkReviewOpens(b *testing.B) {
	s, dashboard := finishedWork(b, 200)
	open := func() time.Duration {
		took := dashboard.answer("v", "round(sum")
		dashboard.answer("\x1b", "Rounded")
		rest(reading, frame) // the look is being recorded
		return took
	}
	gitDiff := func() time.Duration {
		rest(settle, frame)
		command, began := s.Command("git", "-C", s.Project("billing"), "diff"), time.Now()
		check(b, command.Run())
		return time.Since(began)
	}
	taken := inTurns(scaled(30), open, gitDiff)
	allowance := float64(frame) / float64(taken[1].percentile(50))
	against := fmt.Sprintf("git diff to nothing (a frame is %.2f of one)", allowance)
	comparison{"A review of 200 files and 20,000 lines", against, taken[0], taken[1], 1.5 + allowance}.report(b)
}

func BenchmarkReviewScrolls(b *testing.B) {
	// Each sample is one line down, from the top of the last two files. So both meet new lines equally often.
	scrolling := func(files int) func() time.Duration {
		_, dashboard := finishedWork(b, files)
		dashboard.answer("v", "round(sum")
		for file := 2; file < files; file++ {
			dashboard.answer("\t", fmt.Sprintf("file %d of", file))
		}
		return func() time.Duration {
			rest(frame, frame)
			var before string
			dashboard.await(func(screen string) bool { before = screen; return true })
			painted, pressed := dashboard.expect(func(screen string) bool { return screen != before }), time.Now()
			dashboard.press("j")
			return painted().Sub(pressed)
		}
	}
	taken := inTurns(scaled(250), scrolling(200), scrolling(2))
	comparison{"A scroll in a review of 20,000 lines", "one of 200 lines", taken[0], taken[1], 1.2}.report(b)
}
