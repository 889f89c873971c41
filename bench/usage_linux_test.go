package bench

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/sys/proc"
)

// ownCPU is the CPU time of a process's threads, to the nanosecond, or zero if it has gone.
func ownCPU(pid int) time.Duration {
	const schedulerClock = 2 // as in clock_getcpuclockid(3)
	var spent unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|schedulerClock), &spent)
	return time.Duration(spent.Nano())
}

// reapedCPU is the CPU time of the children that a process has waited for.
func reapedCPU(pid int) time.Duration {
	const tick, firstField = 10 * time.Millisecond, 13 // cutime and cstime, counted from after the name
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0
	}
	var total time.Duration
	for _, field := range bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])[firstField : firstField+2] {
		ticks, _ := strconv.Atoi(string(field))
		total += time.Duration(ticks) * tick
	}
	return total
}

// familyCPU is the CPU time of these processes and all that they have started, alive or not.
func familyCPU(roots ...int) time.Duration {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if info, err := proc.Read(pid); err == nil {
			children[info.Parent] = append(children[info.Parent], pid)
		}
	}
	var total time.Duration
	for queue := roots; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		total += ownCPU(queue[0]) + reapedCPU(queue[0])
	}
	return total
}

func residentMegabytes(b *testing.B, pid int) float64 {
	b.Helper()
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	check(b, err)
	var size, resident int
	_, err = fmt.Sscan(string(statm), &size, &resident)
	check(b, err)
	return float64(resident*os.Getpagesize()) / 1e6
}

// peakGrowth starts to follow a process's peak resident memory. The function
// that it returns says by how many megabytes that has since passed the present size.
func peakGrowth(b *testing.B, pid int) func() float64 {
	b.Helper()
	const resetPeak = "5"
	check(b, os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", pid), []byte(resetPeak), 0))
	before := residentMegabytes(b, pid)
	return func() float64 { return float64(procCounter(b, pid, "status", "VmHWM:"))*1024/1e6 - before }
}

// procCounter returns the number after a label in one of a process's files.
func procCounter(b *testing.B, pid int, file, label string) (count int) {
	b.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	check(b, err)
	_, after, _ := bytes.Cut(text, []byte(label))
	_, err = fmt.Sscan(string(after), &count)
	check(b, err)
	return count
}
