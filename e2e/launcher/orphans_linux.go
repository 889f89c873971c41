package main

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/sys/proc"
)

// adoptOrphans makes this process the parent of every descendant that detaches,
// such as a bridge or a tmux server.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// adopted lists this process's live children.
func adopted() []int {
	var pids []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if info, err := proc.Read(pid); err == nil && info.Parent == os.Getpid() {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
