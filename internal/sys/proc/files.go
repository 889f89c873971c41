package proc

import (
	"errors"
	"os"
	"syscall"
)

// roomyFileLimit is a limit on open files so high that counting them is not worth its cost.
const roomyFileLimit = 4096

// CanOpen reports whether this process could open that many more files.
func CanOpen(files int) bool {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil || limit.Cur > roomyFileLimit {
		return true
	}
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return !IsOutOfFiles(err)
	}
	defer dir.Close()
	open, _ := dir.Readdirnames(0) // what could be listed is still a lower bound
	return len(open)+files <= int(limit.Cur)
}

// IsOutOfFiles reports whether an error comes of a limit on open files.
func IsOutOfFiles(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}
