package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/model"
)

// Positions in /proc/PID/stat, counted from the field after the name.
const (
	statState      = 0
	statParent     = 1
	statGroup      = 2
	statTerminal   = 4
	statForeground = 5
	statThreads    = 17
	statStart      = 19
)

// errDiscarded marks the record of a first thread that the kernel is throwing
// away: its process has gone, or an exec has just passed the pid to another thread.
var errDiscarded = errors.New("the record is being discarded")

// maxRereads outlasts a run of execs, such as a chain of launchers makes.
const maxRereads = 16

// Read returns the live process with this pid.
func Read(pid int) (Info, error) {
	info, err := readWithoutUser(pid)
	if err != nil {
		return Info{}, err
	}
	// The folder keeps its owner even where a hardened process's files become root's.
	var owner unix.Stat_t
	if err := unix.Stat(procPath(pid, ""), &owner); err != nil {
		return Info{}, readError(pid, err)
	}
	info.UID = int(owner.Uid)
	return info, nil
}

func readWithoutUser(pid int) (Info, error) {
	for range maxRereads {
		var buffer [1024]byte
		stat, err := readFile(procPath(pid, "stat"), buffer[:0])
		if err != nil {
			return Info{}, readError(pid, err)
		}
		switch info, err := parseStat(stat); {
		case err == nil:
			info.PID = pid
			return info, nil
		case !errors.Is(err, errDiscarded):
			return Info{}, readError(pid, err)
		}
	}
	return Info{}, readError(pid, ErrGone)
}

// readFile appends a file of /proc to a buffer. Every hook costs several of these, so it avoids the
// extra system calls of os.ReadFile. The kernel fills a read unless it has come to the end.
func readFile(path string, data []byte) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	for {
		data = slices.Grow(data, max(len(data), 512))
		n, err := unix.Read(fd, data[len(data):cap(data)])
		if err != nil {
			return nil, err
		}
		if data = data[:len(data)+n]; len(data) < cap(data) {
			return data, nil
		}
	}
}

func readError(pid int, err error) error {
	if err == unix.ENOENT || err == unix.ESRCH { //nolint:errorlint // a bare errno
		err = ErrGone
	}
	return fmt.Errorf("read process %d: %w", pid, err)
}

func parseStat(stat []byte) (Info, error) {
	// The name may itself hold spaces and parentheses.
	open, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	fields := make([]string, 0, statStart+1)
	for field := range strings.FieldsSeq(string(stat[end+1:])) {
		if fields = append(fields, field); len(fields) > statStart {
			break
		}
	}
	if open < 0 || end < open || len(fields) <= statStart {
		return Info{}, fmt.Errorf("unexpected stat %q", string(stat))
	}
	number := func(position int) int {
		n, _ := strconv.Atoi(fields[position])
		return n
	}
	// The state is the first thread's, which an exec from any other turns into a zombie.
	state, threads := fields[statState], number(statThreads)
	switch {
	case state == "X" || threads == 0:
		return Info{}, errDiscarded
	case state == "Z" && threads == 1:
		return Info{}, ErrGone
	}
	return Info{
		Process:    model.Process{Start: uint64(number(statStart))},
		Parent:     number(statParent),
		Group:      number(statGroup),
		Name:       string(stat[open+1 : end]),
		Terminal:   Terminal(uint32(number(statTerminal))),
		Foreground: number(statForeground),
		Stopped:    state == "T",
	}, nil
}

// IsBusy reports whether any thread of a process is running, or waits only for
// its turn on a processor. One that is stopped, stuck or idle is not busy.
func IsBusy(pid int) bool {
	threads, _ := os.ReadDir(procPath(pid, "task"))
	for _, thread := range threads {
		stat, _ := os.ReadFile(procPath(pid, "task/"+thread.Name()+"/stat"))
		if bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" R")) {
			return true
		}
	}
	return false
}

// StartText returns a process's start as agents write it: in clock ticks.
func StartText(process model.Process) string { return strconv.FormatUint(process.Start, 10) }

// Cwd returns a process's working folder, or nothing if it cannot be read.
func Cwd(pid int) string {
	cwd, _ := os.Readlink(procPath(pid, "cwd"))
	return cwd
}

func arguments(pid int) []string { return readStrings(procPath(pid, "cmdline")) }

func environ(pid int) []string { return readStrings(procPath(pid, "environ")) }

func readStrings(path string) []string {
	data, _ := readFile(path, nil)
	if data = bytes.TrimRight(data, "\x00"); len(data) == 0 {
		return nil
	}
	return strings.Split(string(data), "\x00")
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func peerPID(fd int) (int, error) {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(credentials.Pid), nil
}

// newExitNotice waits in Go's poller, which takes no thread.
func newExitNotice(process model.Process) (exitNotice, error) {
	fd, err := unix.PidfdOpen(process.PID, unix.PIDFD_NONBLOCK)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "pidfd")
	return func(ctx context.Context) {
		defer file.Close()
		defer context.AfterFunc(ctx, func() { file.Close() })()
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Read(func(uintptr) bool { return !Alive(process) }) // on any error the caller polls
		}
	}, nil
}
