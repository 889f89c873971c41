package ttywatch

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"
)

// timeGrain is how coarsely Linux keeps a terminal's times, in seconds.
const timeGrain = 8

// events is an inotify queue. Nothing waits on it, so a busy terminal wakes nobody.
type events struct{ fd int }

// openEvents returns nil if the system has no queue to spare, or a terminal is another user's.
func openEvents(paths []string) *events {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil
	}
	for _, path := range paths {
		if _, err := unix.InotifyAddWatch(fd, path, unix.IN_ACCESS|unix.IN_MODIFY); err != nil {
			unix.Close(fd)
			return nil
		}
	}
	return &events{fd}
}

func (e *events) take() Use {
	const maskAt = 4 // after the watch's number; an event on a file has no name, and so a fixed size
	var (
		use    Use
		buffer [256 * unix.SizeofInotifyEvent]byte
	)
	for {
		n, _ := unix.Read(e.fd, buffer[:]) // it fails when the queue is empty
		for event := range slices.Chunk(buffer[:max(n, 0)], unix.SizeofInotifyEvent) {
			// A full queue, or a terminal that has closed, counts as keys.
			written := binary.NativeEndian.Uint32(event[maskAt:]) == unix.IN_MODIFY
			use = Use{Read: use.Read || !written, Written: use.Written || written}
		}
		if n < len(buffer) {
			return use
		}
	}
}

func (e *events) close() { unix.Close(e.fd) }
