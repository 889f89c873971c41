package proc

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Children returns the processes that a process's first thread has started.
func Children(parent int) []int {
	list, _ := os.ReadFile(fmt.Sprintf("/proc/%[1]d/task/%[1]d/children", parent))
	var pids []int
	for field := range strings.FieldsSeq(string(list)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}
