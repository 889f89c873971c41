package proc

import (
	"fmt"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TCGETS

func (t Terminal) path() string { return fmt.Sprintf("/dev/pts/%d", unix.Minor(uint64(t))) }
