package guard

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe carry a whole chunk, if it is one and the system allows it.
func widen(pipe *os.File) {
	control(pipe, func(fd int) { _, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, chunkSize) })
}
