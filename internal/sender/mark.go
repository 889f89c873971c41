package sender

import (
	"os"
	"strconv"

	"github.com/agenttui/agenttui/internal/sys/proc"
)

// acpVariable has the pid of the ACP proxy, in the environment of its agent.
const acpVariable = "AGENTTUI_ACP"

// ACPMark returns the entry that the ACP proxy adds to its agent's environment.
func ACPMark() string { return acpVariable + "=" + strconv.Itoa(os.Getpid()) }

// IsBelowACP reports whether a process with this environment runs below the ACP proxy. That
// reports its sessions, so its own hooks and files would only give them second rows.
// The variable alone is not enough: a tmux server that such an agent starts keeps it.
func IsBelowACP(pid int, getenv func(name string) string) bool {
	proxy, err := strconv.Atoi(getenv(acpVariable))
	if err != nil {
		return false
	}
	for ancestor := range proc.Ancestry(pid) {
		if ancestor.PID == proxy {
			return true
		}
	}
	return false
}
