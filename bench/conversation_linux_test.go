package bench

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// longSession is a dashboard with one session selected, whose transcript is long.
type longSession struct {
	dashboard *terminal
	bridge    *scene.Process
}

func BenchmarkConversation(b *testing.B) {
	const smallBytes, largeBytes, moreMegabytes = 500_000, 50_000_000, 30
	large, small := startLongSession(b, largeBytes), startLongSession(b, smallBytes)
	taken := inTurns(scaled(40), large.firstScreen, small.firstScreen)
	comparison{"First screen of a 50 MB transcript", "0.5 MB", taken[0], taken[1], 1.5}.report(b)
	reportMemory(b, "Peak of dashboard and bridge with a 50 MB transcript, over 0.5 MB", large.peak(b)-small.peak(b), moreMegabytes)
	large.searchAll()
	small.searchAll()
	reportMemory(b, "The same after a search of all of it", large.peak(b)-small.peak(b), moreMegabytes)
}

func startLongSession(b *testing.B, size int) longSession {
	b.Helper()
	s := scene.Ready(b)
	claude := s.Claude("billing").Prompt("carry on")
	turns := appendTurns(b, claude.Status().Transcript, size)
	claude.Ran("make last", "built").Stop("Finished.")
	// The bridge counts the tokens of the whole transcript in the background, which is not what is timed here.
	claude.WantRow("all its tokens", func(row model.Session) bool {
		return row.State == model.StateDone && row.Usage != nil && row.Usage.OutputTokens >= turns*turnTokens
	})
	l := longSession{openDashboard(b, s), s.Bridge()}
	l.dashboard.await(showing("Finished."))
	return l
}

// turnTokens is the output of each turn, and far more than the stand-in's own.
const turnTokens = 100_000

// appendTurns adds turns of a prompt, a call and a reply in Claude Code's format, and returns how many.
func appendTurns(b *testing.B, path string, size int) (turns int) {
	b.Helper()
	const turn = `{"type":"user","timestamp":%[2]q,"message":{"role":"user","content":"Mend target %[1]d"}}
{"type":"assistant","timestamp":%[2]q,"message":{"role":"assistant","id":"call%[1]d","content":[{"type":"tool_use","id":"toolu_%[1]d","name":"Bash","input":{"command":"make t%[1]d"}}]}}
{"type":"user","timestamp":%[2]q,"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_%[1]d","content":%[3]q}]}}
{"type":"assistant","timestamp":%[2]q,"message":{"role":"assistant","id":"reply%[1]d","model":"opus","usage":{"input_tokens":9,"output_tokens":%[5]d},"content":[{"type":"text","text":%[4]q}]}}
`
	output, reply := strings.Repeat("compiling one more file of the target\n", 80), "## Mended\n\n- It builds with `make`.\n- The tests **pass**."
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	check(b, err)
	out, at := bufio.NewWriter(file), time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	for ; size > 0; turns++ {
		written, err := fmt.Fprintf(out, turn, turns, at, output, reply, turnTokens)
		check(b, err)
		size -= written
	}
	check(b, out.Flush())
	check(b, file.Close())
	return turns
}

// firstScreen times from the key to a full screen of the conversation, and goes back.
func (l longSession) firstScreen() time.Duration {
	rest(settle, frame)
	painted, pressed := l.dashboard.expect(showing("› Mend target")), time.Now()
	l.dashboard.press("c")
	took := painted().Sub(pressed)
	l.dashboard.press("\x1b")
	l.dashboard.await(showing("c conversation")) // in the footer, which is painted last
	return took
}

func (l longSession) searchAll() {
	for _, step := range [][2]string{{"c", "› Mend target"}, {"/", "enter find"}, {"absent", "Search absent"}, {"\r", "Not found"}} {
		l.dashboard.press(step[0])
		l.dashboard.await(showing(step[1]))
	}
}

// peak is the most memory that the dashboard and the bridge have each had since they started, in megabytes.
func (l longSession) peak(b *testing.B) float64 {
	b.Helper()
	return float64(procCounter(b, l.dashboard.PID, "status", "VmHWM:")+procCounter(b, l.bridge.PID, "status", "VmHWM:")) * 1024 / 1e6
}
