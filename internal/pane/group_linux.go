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
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%[1]d/task/%[1]d/children", members[i]))
		for field := range strings.FieldsSeq(string(children)) {
			if len(members) == maxGroupMembers {
				return members
			}
			pid, _ := strconv.Atoi(field)
			if child, err := proc.Read(pid); err == nil && child.Group == group {
				members = append(members, pid)
			}
		}
	}
	return members
}
