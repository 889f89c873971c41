package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// repliesOf returns a transcript of about this size, and how many replies it has. Each has one output token.
func repliesOf(size int) (transcript string, replies int) {
	var lines strings.Builder
	for ; lines.Len() < size; replies++ {
		fmt.Fprintf(&lines, `{"type":"assistant","message":{"id":"m%d","model":"m","content":[{"type":"text","text":%q}],"usage":{"output_tokens":1}}}`+"\n",
			replies, strings.Repeat("Totals round once. ", 100))
	}
	return lines.String(), replies
}

func BenchmarkBesideRestoredTranscripts(b *testing.B) {
	const megabytes = 10
	s, sessions := scene.Ready(b), scaled(100)
	transcript, replies := repliesOf(megabytes << 20)
	long := filepath.Join(s.Dir, "long.jsonl")
	s.WriteFile(long, transcript)
	other := startAgent(b, s)
	var paths []string
	for i := range sessions {
		claude := s.Claude(fmt.Sprint("project", i)).Prompt("carry on")
		claude.WantState(model.StateWorking)
		paths = append(paths, claude.Status().Transcript)
	}
	s.Must("agenttui", "bridge", "stop")
	for _, path := range paths {
		check(b, os.Remove(path))
		check(b, os.Link(long, path))
	}

	growth := peakGrowth(b, s.StartBridge().PID)
	watcher, seen, read := s.Watch(), 0, map[model.SessionKey]bool{}
	ours := other.hooksWhile(func() bool {
		for _, update := range watcher.Updates()[seen:] {
			seen++
			for _, row := range update.Sessions {
				if row.Usage != nil && row.Usage.OutputTokens == replies {
					read[row.Key()] = true
				}
			}
		}
		return len(read) < sessions
	})
	reportMemory(b, fmt.Sprintf("Added to the bridge by reading %d transcripts of %d MB", sessions, megabytes), growth(), 30)
	left := len(ours)
	usual := other.hooksWhile(func() bool { left--; return left >= 0 })
	comparison{fmt.Sprintf("Status hook while a new bridge reads %d transcripts of %d MB", sessions, megabytes), "its usual time", ours, usual, 2}.reportAt(b, 95)
}
