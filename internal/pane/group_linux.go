package pane

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/internal/sys/proc"
)

// maxGroupMembers is enough for any launcher, and avoids reading every process of a large build.
const maxGroupMembers = 8

// groupMembers returns a process group's leader and its first descendants in the group.
func groupMembers(group int) []int {
	members := []int{group}
	for i := 0; i < len(members); i++ {
		for _, pid := range children(members[i]) {
			if len(members) == maxGroupMembers {
				return members
			}
			if child, err := proc.Read(pid); err == nil && child.Group == group {
				members = append(members, pid)
			}
		}
	}
	return members
}

// children returns the processes that a process's first thread has started.
func children(parent int) []int {
	list, _ := os.ReadFile(fmt.Sprintf("/proc/%[1]d/task/%[1]d/children", parent))
	var pids []int
	for field := range strings.FieldsSeq(string(list)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}
