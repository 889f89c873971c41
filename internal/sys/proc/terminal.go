package proc

import "golang.org/x/sys/unix"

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
