package proc

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/model"
)

// Values from <sys/proc.h> and <sys/param.h>.
const (
	statusStopped = 4
	statusZombie  = 5
	flagExiting   = 0x2000
	noDevice      = -1
)

// Read returns the live process with this pid.
func Read(pid int) (Info, error) {
	kinfo, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if pid <= 0 || err != nil || kinfo.Proc.P_stat == statusZombie || kinfo.Proc.P_flag&flagExiting != 0 {
		return Info{}, fmt.Errorf("read process %d: %w", pid, ErrGone)
	}
	started := kinfo.Proc.P_starttime
	info := Info{
		Process:    model.Process{PID: pid, Start: uint64(started.Nano() / int64(time.Microsecond))},
		Parent:     int(kinfo.Eproc.Ppid),
		Group:      int(kinfo.Eproc.Pgid),
		UID:        int(kinfo.Eproc.Ucred.Uid),
		Name:       unix.ByteSliceToString(kinfo.Proc.P_comm[:]),
		Foreground: int(kinfo.Eproc.Tpgid),
		Stopped:    kinfo.Proc.P_stat == statusStopped,
	}
	if kinfo.Eproc.Tdev != noDevice {
		info.Terminal = Terminal(kinfo.Eproc.Tdev)
	}
	return info, nil
}

// IsBusy is never true, as macOS does not tell the state of threads without cgo.
func IsBusy(int) bool { return false }

// StartText returns a process's start as agents write it: `ps -o lstart` in UTC.
func StartText(process model.Process) string {
	return time.UnixMicro(int64(process.Start)).UTC().Format(time.ANSIC)
}

// Cwd returns the folder that a process started in, as macOS tells no more without cgo.
func Cwd(pid int) string { return Getenv(pid)("PWD") }

func arguments(pid int) []string {
	argv, _ := processStrings(pid)
	return argv
}

func environ(pid int) []string {
	_, environment := processStrings(pid)
	return environment
}

// processStrings splits kern.procargs2: argc, the program's path, padding, the
// arguments and then the environment.
func processStrings(pid int) (argv, environment []string) {
	const countSize = 4
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < countSize {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(raw[countSize:]), "\x00")
	all := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(int(binary.NativeEndian.Uint32(raw)), len(all))
	return all[:count], all[count:]
}

func peerPID(fd int) (int, error) {
	return unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
}

// newExitNotice waits in kevent itself, at the cost of a sleeping thread,
// because Go's poller does not take a kqueue.
func newExitNotice(process model.Process) (exitNotice, error) {
	queue, err := unix.Kqueue() // a child never inherits one
	if err != nil {
		return nil, err
	}
	if _, err := unix.Kevent(queue, []unix.Kevent_t{
		{Ident: uint64(process.PID), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT},
		{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD}, // what ctx wakes the thread with
	}, nil, nil); err != nil {
		unix.Close(queue)
		return nil, err
	}
	return func(ctx context.Context) {
		defer unix.Close(queue)
		woken := make(chan struct{})
		stop := context.AfterFunc(ctx, func() {
			defer close(woken)
			_, _ = unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
		})
		// The first check is for a pid that had already passed to another process.
		for Alive(process) {
			if _, err := unix.Kevent(queue, nil, make([]unix.Kevent_t, 1), nil); !errors.Is(err, unix.EINTR) {
				break
			}
		}
		if !stop() {
			<-woken // the queue must stay open until then
		}
	}, nil
}

// readWithoutUser has nothing to save here, where one call tells all.
func readWithoutUser(pid int) (Info, error) { return Read(pid) }
