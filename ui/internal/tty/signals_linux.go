package tty

import (
	"fmt"
	"os"
	"strings"
)

// ignoredSignals returns a bit for each signal that a process ignores, from signal 1 up, or none if that cannot be read.
func ignoredSignals(pid int) (bits uint64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nSigIgn:")
	_, _ = fmt.Sscanf(rest, "%x", &bits)
	return bits
}
