package proc

import (
	"os"
	"strings"
)

// Program returns a path that runs the same program as a process, even one that
// an upgrade has deleted. It returns nothing for a process in a sandbox or a
// container that we are not in, whose program must not be run outside it.
func Program(pid int) string {
	link := procPath(pid, "exe")
	running, err := os.Stat(link)
	if err != nil || isConfined(pid) {
		return ""
	}
	path, _ := os.Readlink(link)
	if installed, err := os.Stat(path); err == nil && os.SameFile(running, installed) {
		return path
	}
	return link
}

// isConfined looks for the marks of a sandbox: other mounts than ours, or the
// no_new_privs flag, which Landlock and seccomp both need.
func isConfined(pid int) bool {
	mounts := func(pid int) string {
		namespace, _ := os.Readlink(procPath(pid, "ns/mnt"))
		return namespace
	}
	flagged := func(pid int) bool {
		status, _ := os.ReadFile(procPath(pid, "status"))
		return strings.Contains(string(status), "\nNoNewPrivs:\t1")
	}
	return mounts(pid) != mounts(os.Getpid()) || flagged(pid) && !flagged(os.Getpid())
}

// OpenFiles returns how many files a process has open, or zero if that is not known.
func OpenFiles(pid int) int {
	// Since Linux 6.2 the folder's size is the count.
	if folder, err := os.Stat(procPath(pid, "fd")); err == nil && folder.Size() > 0 {
		return int(folder.Size())
	}
	files, _ := os.ReadDir(procPath(pid, "fd"))
	return len(files)
}
