package pane

import (
	"slices"

	"golang.org/x/sys/unix"
)

// groupMembers returns the processes of a group, its leader first unless pids have wrapped.
func groupMembers(group int) []int {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", group)
	members := make([]int, len(processes))
	for i := range processes {
		members[i] = int(processes[i].Proc.P_pid)
	}
	slices.Sort(members)
	return members
}

// children returns the processes that a process has started.
func children(parent int) []int {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var pids []int
	for i := range processes {
		if int(processes[i].Eproc.Ppid) == parent {
			pids = append(pids, int(processes[i].Proc.P_pid))
		}
	}
	return pids
}
