package filewatch

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A notifier reports changes to some files, and to the list of names in some folders.
type notifier struct {
	fd     int
	events *os.File // reads fd, and is nil until the first watch
}

// watch adds paths. An earlier one stays watched, which costs at most a needless read.
func (n *notifier) watch(paths []string) error {
	if n.events == nil {
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
		if err != nil {
			return err
		}
		n.fd, n.events = fd, os.NewFile(uintptr(fd), "inotify")
	}
	var failed error
	for _, path := range paths {
		mask := uint32(unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF)
		// On a folder, these would report the writes to every file in it.
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			mask |= unix.IN_MODIFY | unix.IN_ATTRIB
		}
		_, err := unix.InotifyAddWatch(n.fd, path, mask)
		failed = errors.Join(failed, err)
	}
	return failed
}

// wait returns after a change, or when ctx ends. It may also return early.
func (n *notifier) wait(ctx context.Context) {
	events := n.events
	_ = events.SetReadDeadline(time.Time{})
	defer context.AfterFunc(ctx, func() { _ = events.SetReadDeadline(time.Now()) })()
	_, _ = events.Read(make([]byte, 4096))
}

func (n *notifier) close() {
	if n.events != nil {
		n.events.Close()
	}
}
