package proc

import (
	"fmt"
	"net"
)

// Peer returns the process at the other end of a unix socket, as the kernel names it.
func Peer(conn *net.UnixConn) (Info, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return Info{}, fmt.Errorf("read the socket's peer: %w", err)
	}
	var pid int
	if controlErr := raw.Control(func(fd uintptr) { pid, err = peerPID(int(fd)) }); controlErr != nil {
		err = controlErr
	}
	if err != nil {
		return Info{}, fmt.Errorf("read the socket's peer: %w", err)
	}
	return Read(pid)
}
