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
