package filewatch

import (
	"context"

	"golang.org/x/sys/unix"
)

// A notifier reports changes to some files, and to the list of names in some
// folders. It opens the folders, but not the files in them.
type notifier struct {
	queue int
	open  []int // the queue and what it watches
}

// watch replaces the watched paths.
func (n *notifier) watch(paths []string) (err error) {
	const changes = unix.NOTE_WRITE | unix.NOTE_EXTEND | unix.NOTE_ATTRIB | unix.NOTE_DELETE | unix.NOTE_RENAME
	n.close()
	if n.queue, err = unix.Kqueue(); err != nil {
		return err
	}
	n.open = append(n.open, n.queue)
	filters := []unix.Kevent_t{{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD | unix.EV_CLEAR}}
	for _, path := range paths {
		fd, err := unix.Open(path, unix.O_EVTONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		n.open = append(n.open, fd)
		filters = append(filters, unix.Kevent_t{Ident: uint64(fd), Filter: unix.EVFILT_VNODE, Flags: unix.EV_ADD | unix.EV_CLEAR, Fflags: changes})
	}
	_, err = unix.Kevent(n.queue, filters, nil, nil)
	return err
}

// wait returns after a change, or when ctx ends. It may also return early.
func (n *notifier) wait(ctx context.Context) {
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(woken)
		_, _ = unix.Kevent(n.queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
	})
	_, _ = unix.Kevent(n.queue, nil, make([]unix.Kevent_t, 1), nil)
	if !stop() {
		<-woken // the queue must stay open until then
	}
}

func (n *notifier) close() {
	for _, fd := range n.open {
		unix.Close(fd)
	}
	n.open = nil
}
