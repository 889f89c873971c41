package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

// These tests limit or measure a whole process, so each runs in one of its own.

// ranInChild runs the test again in a new process, unless this is that process.
func ranInChild(t *testing.T) bool {
	t.Helper()
	if os.Getenv(childArgument) != "" {
		return false
	}
	t.Parallel()
	child := again(t, "alone")
	child.Args = append(child.Args, fmt.Sprint("-records=", *migratedRecords))
	output, err := child.CombinedOutput()
	t.Logf("%s", output)
	must(t, err)
	return true
}

const unlimited = ^uint64(0)

// limitFiles fails writes as a full disk does, and needs no privilege.
func limitFiles(t *testing.T, size uint64) {
	t.Helper()
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: unlimited}))
}

func procNumber(t *testing.T, file, name string) (value int) {
	t.Helper()
	_, rest, _ := strings.Cut(string(readFile(t, "/proc/self/"+file)), name+":")
	_, err := fmt.Sscan(rest, &value)
	must(t, err)
	return value
}

func bytesWrittenBy(t *testing.T, work func()) int {
	t.Helper()
	before := procNumber(t, "io", "wchar")
	work()
	return procNumber(t, "io", "wchar") - before
}

func TestAWriteThatCannotFitFailsAlone(t *testing.T) {
	if ranInChild(t) {
		return
	}
	limitFiles(t, 2<<20)
	path, dropped := newPath(t), make(chan string, 10)
	j := openWith(t, path, journal.Options{Dropped: func(what string) { dropped <- what }})
	// The smaller one would fit in the log, but leave the main file no room to take it.
	for id, size := range map[model.RequestID]int{"huge": 3 << 20, "large": 950 << 10} {
		j.StageDetail(writeOfHTML(id, size))
		refused, other := j.StageDecision(record(id, model.Approved)), decide(j, "beside"+id, model.Approved)
		if err := <-refused; err == nil || !strings.Contains(err.Error(), "content of request "+string(id)) || !strings.Contains(err.Error(), "ulimit -f") {
			t.Errorf("its decision returned %v", err)
		}
		must(t, <-other)
		if what := <-dropped; !strings.Contains(what, string(id)) {
			t.Errorf("what was dropped is %q", what)
		}
		j.StageRecord(record(id, model.AnsweredElsewhere))
	}
	for i := range 200 { // several times what the log can take
		must(t, approve(j, numbered(i)))
	}
	wantNoProblem(t, j)
	if got, err := open(t, afterKill(t, path)).Record("huge"); got.Outcome != model.AnsweredElsewhere || len(dropped) > 0 {
		t.Errorf("its record is %+v (%v), and %d more were dropped", got, err, len(dropped))
	}
}

func TestAFailingDiskIsReportedUntilItIsBack(t *testing.T) {
	if ranInChild(t) {
		return
	}
	var changes atomic.Int32
	j := openWith(t, newPath(t), journal.Options{Changed: func() { changes.Add(1) }, Dropped: func(what string) { t.Error("dropped", what) }})
	limitFiles(t, 20<<10) // the start of each write succeeds, so that retries can be counted
	j.StageDetail(writeOfHTML("kept", 1<<20))
	if err := approve(j, "refused"); err == nil || problem(j, model.ProblemJournalFailing) == "" || changes.Load() == 0 {
		t.Errorf("the decision returned %v, and the problems are %+v", err, j.Problems())
	}
	written := bytesWrittenBy(t, func() {
		for i := range 500 {
			j.StageRecord(record(numbered(i), model.Expired))
			<-j.Written()
		}
	})
	if written > 1<<20 {
		t.Errorf("retries wrote %d bytes", written)
	}

	limitFiles(t, unlimited)
	eventually(t, "the problem is over", func() bool { return len(j.Problems()) == 0 })
	if got := countRecords(t, j); got != 500 {
		t.Errorf("%d of 500 records were written", got)
	}
	if _, err := j.Record("refused"); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("the refused decision returned %v", err)
	}
	must(t, <-j.StageDecision(record("kept", model.Approved)))
}

func TestTheBacklogIsBounded(t *testing.T) {
	if ranInChild(t) {
		return
	}
	j, detail := open(t, newPath(t)), writeOfHTML("", 4<<20)
	limitFiles(t, 0)
	for i := range 9 {
		if i < 8 && j.IsBacklogged() {
			t.Fatalf("%d requests of 8 MB are a backlog", i)
		}
		detail.ID = numbered(i)
		j.StageDetail(detail)
	}
	if err := j.Close(); err == nil || !j.IsBacklogged() {
		t.Errorf("closing with 72 MB unwritten returned %v", err)
	}
}

func TestWritesGrowLinearlyWithOpenRequests(t *testing.T) {
	if ranInChild(t) {
		return
	}
	cost := func(requests int) int {
		j := open(t, newPath(t))
		return bytesWrittenBy(t, func() {
			for i := range 2 * requests { // they are opened, and then end from the oldest on
				if i < requests {
					j.StageDetail(command(numbered(i)))
				}
				j.StageSession(billing, sessionWith(billing, max(0, i-requests), min(i+1, requests)))
				<-j.Written()
			}
		})
	}
	times := 8
	if isRaceBuild() {
		times = 3 // it is too slow for more
	}
	few, many := cost(32), cost(32*times)
	t.Logf("32 requests wrote %d bytes, and %d wrote %d", few, 32*times, many)
	// The allowance is for the first few, which have no rows of their own, and for checkpoints.
	if many > times*few*3/2 {
		t.Error("each request costs over half as much again")
	}
}

// peakOf returns how many megabytes the process grew by, at most, during work.
func peakOf(t *testing.T, what string, work func()) float64 {
	t.Helper()
	debug.FreeOSMemory()
	must(t, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // resets the peak
	before := procNumber(t, "status", "VmRSS")
	work()
	peak := float64(procNumber(t, "status", "VmHWM")-before) / 1024
	t.Logf("%s peaked at %.1f MB", what, peak)
	return peak
}

func isRaceBuild() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestALargeRequestTakesLittleMemory(t *testing.T) {
	if ranInChild(t) {
		return
	}
	j, detail := open(t, newPath(t)), writeOfHTML("r1", 5<<20)
	fill(j, 1)
	debug.FreeOSMemory()
	before := procNumber(t, "status", "RssAnon")
	storing := peakOf(t, "storing", func() {
		j.StageDetail(detail)
		<-j.Written()
	})
	reading := peakOf(t, "reading", func() {
		if read, err := j.Detail("r1"); err != nil || *read.Content.File.Body != *detail.Content.File.Body || !bytes.Equal(read.Payload, detail.Payload) {
			t.Errorf("the detail has changed (%v)", err)
		}
	})
	if isRaceBuild() {
		return // most of the memory is the race detector's
	}
	if storing > 15 || reading > 25 {
		t.Error("the limits are 15 MB for storing and 25 MB for reading")
	}
	eventually(t, "the memory is given back", func() bool { return procNumber(t, "status", "RssAnon") < before+5<<10 })
	runtime.KeepAlive(detail)
}
