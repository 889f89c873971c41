package proc

import "golang.org/x/sys/unix"

// Children returns the processes that a process has started.
func Children(parent int) []int {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var pids []int
	for i := range processes {
		if int(processes[i].Eproc.Ppid) == parent {
			pids = append(pids, int(processes[i].Proc.P_pid))
		}
	}
	return pids
}
