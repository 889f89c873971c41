package proxy

import (
	"os"

	"golang.org/x/sys/unix"
)

// enlargePipe makes a pipe large enough for a whole chunk, if the system allows it.
// It does nothing to any other file.
func enlargePipe(pipe *os.File) {
	control(pipe, func(fd int) { _, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, chunkSize) })
}
