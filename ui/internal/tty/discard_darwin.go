package tty

import "golang.org/x/sys/unix"

// discardInput drops what has been typed at a terminal and not read.
func discardInput(fd int) { _ = unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, unix.TCIFLUSH) }
