// Package identity works out who is calling the bridge: which process it is
// ([Caller]), which agent it runs under ([Recognizer]), and whether the session
// that it reports on is that agent's own ([Owners]).
package identity

import (
	"errors"
	"net"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// The reasons for which a caller has no process.
var (
	ErrOverTCP    = errors.New("TCP takes reports on /agent-state, and never decisions; use the unix socket")
	ErrCallerGone = errors.New("the sender's process cannot be found")
)

// Caller is the process at the other end of a connection, as the kernel names
// it and never as a payload does.
type Caller struct {
	// Chain is that process and then its ancestors, nearest first. It is empty if Err is set.
	Chain []proc.Info
	Err   error
}

// Identify reads a connection's caller. It is done as the connection is
// accepted, since a hook that is kept waiting gives up and exits.
func Identify(conn net.Conn) Caller {
	unix, ok := conn.(*net.UnixConn)
	if !ok {
		return Caller{Err: ErrOverTCP}
	}
	pid, err := proc.PeerPID(unix)
	if err != nil {
		return Caller{Err: ErrCallerGone}
	}
	return CallerOf(pid)
}

// CallerOf returns the process with this pid as a caller.
func CallerOf(pid int) Caller {
	chain, err := proc.Chain(pid)
	if err != nil {
		return Caller{Err: err}
	}
	// If it exited meanwhile the chain may be cut short, and hide the agent above it.
	if len(chain) == 0 || !proc.Alive(chain[0].Process) {
		return Caller{Err: ErrCallerGone}
	}
	return Caller{Chain: chain}
}

// IsOverTCP reports whether the call came by TCP, where the kernel names no process.
func (c Caller) IsOverTCP() bool { return errors.Is(c.Err, ErrOverTCP) }

// Self returns the calling process, or the zero value if Err is set.
func (c Caller) Self() proc.Info {
	if len(c.Chain) == 0 {
		return proc.Info{}
	}
	return c.Chain[0]
}

// Processes returns the chain without its details.
func (c Caller) Processes() []model.Process {
	processes := make([]model.Process, len(c.Chain))
	for i, info := range c.Chain {
		processes[i] = info.Process
	}
	return processes
}

// Starter returns the process that ran the caller. Naming our own hook, or the
// shell around it, would tell a person nothing.
func (c Caller) Starter() proc.Info {
	for _, info := range c.Chain[min(1, len(c.Chain)):] {
		if command := proc.Command(info.PID); len(command) < 2 || command[1] != "-c" {
			return info
		}
	}
	return c.Self()
}

// ProgramName returns what a person would call a process.
func ProgramName(info proc.Info) string {
	if command := proc.Command(info.PID); len(command) > 0 {
		return model.Line(filepath.Base(command[0]))
	}
	return model.Line(info.Name)
}
