package proc

import (
	"time"

	"golang.org/x/sys/unix"
)

// LastRead returns when a program last got input from a pseudo-terminal, or zero if
// that is not known. It can be up to 8 seconds early, as Linux keeps it no closer.
func (t Terminal) LastRead() time.Time {
	var file unix.Stat_t
	if unix.Stat(t.path(), &file) != nil || Terminal(file.Rdev) != t {
		return time.Time{}
	}
	return time.Unix(file.Atim.Unix())
}

// IsRaw reports whether a pseudo-terminal hands over each key as it comes, rather
// than whole lines. It is false for one that cannot be opened.
func (t Terminal) IsRaw() bool {
	fd, err := unix.Open(t.path(), unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	var file unix.Stat_t
	if unix.Fstat(fd, &file) != nil || Terminal(file.Rdev) != t {
		return false
	}
	modes, err := unix.IoctlGetTermios(fd, getTermios)
	return err == nil && modes.Lflag&unix.ICANON == 0
}
