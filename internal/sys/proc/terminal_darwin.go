package proc

import (
	"fmt"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TIOCGETA

func (t Terminal) path() string { return fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(t))) }
