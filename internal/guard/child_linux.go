package guard

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithGuard passes on the one signal that guard cannot catch. A CLI left
// behind would see its input close, and might blame the user.
func dieWithGuard() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// widen lets a pipe carry a whole chunk, if it is one and the system allows it.
func widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, chunkSize) })
	}
}
