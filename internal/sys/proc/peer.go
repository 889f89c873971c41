package proc

import (
	"fmt"
	"syscall"
)

// PeerPID returns the process that connected to a unix socket, as the kernel names it.
func PeerPID(conn syscall.Conn) (int, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, fmt.Errorf("read the socket's peer: %w", err)
	}
	var pid int
	if controlErr := raw.Control(func(fd uintptr) { pid, err = peerPID(int(fd)) }); controlErr != nil {
		err = controlErr
	}
	if err != nil {
		return 0, fmt.Errorf("read the socket's peer: %w", err)
	}
	return pid, nil
}
