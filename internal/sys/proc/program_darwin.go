package proc

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Program returns the path that a process was started by, or nothing if that is
// not known. An upgrade may since have replaced or deleted the file.
func Program(pid int) string {
	const countSize = 4 // the path follows the count of arguments
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < countSize {
		return ""
	}
	if path := unix.ByteSliceToString(raw[countSize:]); filepath.IsAbs(path) {
		return path
	}
	return ""
}

// OpenFiles is always zero, as macOS does not count a process's files without cgo.
func OpenFiles(int) int { return 0 }
