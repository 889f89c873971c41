package tty

import "golang.org/x/sys/unix"

// ignoredSignals returns a bit for each signal that a process ignores, from signal 1 up, or none if that cannot be read.
func ignoredSignals(pid int) uint64 {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return uint64(info.Proc.P_sigignore)
}
