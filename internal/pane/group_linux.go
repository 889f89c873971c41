package pane

import "github.com/agenttui/agenttui/internal/sys/proc"

// maxGroupMembers is enough for any launcher, and avoids reading every process of a large build.
const maxGroupMembers = 8

// groupMembers returns a process group's leader and its first descendants in the group.
func groupMembers(group int) []int {
	members := []int{group}
	for i := 0; i < len(members); i++ {
		for _, pid := range proc.Children(members[i]) {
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
