package proc

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// TerminalAt returns the device number of the terminal at path, such as /dev/pts/3.
func TerminalAt(path string) (Terminal, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return 0, fmt.Errorf("stat %s: %w", path, err)
	}
	return Terminal(stat.Rdev), nil
}
