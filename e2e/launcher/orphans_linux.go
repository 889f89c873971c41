package main

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/sys/proc"
)

// adoptOrphans makes this process the parent of every descendant that detaches,
// such as a bridge or a tmux server.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// adopted lists the orphans. The kernel gives them to a process's first thread.
func adopted() []int { return proc.Children(os.Getpid()) }
