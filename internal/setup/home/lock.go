package home

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/sys/flock"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/unixsocket"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// How long a folder must go on looking as if another machine had it.
const (
	// namedGrace lets a bridge that has just taken the lock write its own name over the last one.
	namedGrace = 200 * time.Millisecond
	// unnamedGrace also waits out a killed bridge, whose lock can outlast it by a moment.
	unnamedGrace = time.Second
)

// ErrLocked says that another bridge serves the folder.
var ErrLocked = errors.New("a bridge is already running")

// LockFile is the file that the running bridge keeps locked.
func (h Home) LockFile() string { return filepath.Join(h.Dir, "bridge.lock") }

// machineFile names the last bridge to take the lock. It is not the lock file
// itself, which some network file systems let nobody else read.
func (h Home) machineFile() string { return filepath.Join(h.Dir, "machine.json") }

// locker is a bridge that took the lock.
type locker struct {
	Machine string `json:"machine"`
	model.Process
}

// Lock makes the caller the folder's only bridge until the file is closed. The
// lock is what makes it safe to remove a stale socket.
func (h Home) Lock() (*os.File, error) {
	lock, err := os.OpenFile(h.LockFile(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock the folder: %w", err)
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		lock.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, fmt.Errorf("%w in %s", ErrLocked, h.Dir)
		}
		return nil, fmt.Errorf("lock %s: %w", h.LockFile(), err)
	}
	// The name only makes a message better, so a bridge starts without it, as on a full disk.
	machine, _ := os.Hostname()
	info, _ := proc.Read(os.Getpid())
	text, _ := json.Marshal(locker{machine, info.Process})
	_ = os.WriteFile(h.machineFile(), append(text, '\n'), 0o600)
	return lock, nil
}

// SharedFix says how to mend a [SharedError]. Machines that share a home also
// share the hooks, so the new folder needs the same path on each.
const SharedFix = "Give each machine its own folder: put `export AGENTTUI_HOME=/var/tmp/agenttui-$USER` in your shell's profile, " +
	"copy any config.toml there, and run `agenttui install` in a new shell."

// SharedError says that a bridge on another machine has the folder, as when homes are on NFS.
type SharedError struct{ Problem string }

func (e *SharedError) Error() string { return e.Problem + ".\n" + SharedFix }

// CheckShared returns a [SharedError] if the folder is locked by a bridge that
// does not run here. It waits for a moment only if that seems so.
func (h Home) CheckShared(ctx context.Context) error {
	for since := time.Now(); ; {
		holder, grace, found := h.otherMachine()
		if !found {
			return nil
		}
		if time.Since(since) >= grace {
			return &SharedError{fmt.Sprintf("%s holds the folder %s, and its socket does not work from here", holder, h.Dir)}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// otherMachine describes the bridge that seems to have the folder from elsewhere.
func (h Home) otherMachine() (holder string, grace time.Duration, found bool) {
	var last locker
	text, _ := os.ReadFile(h.machineFile())
	_ = json.Unmarshal(text, &last) // older bridges write none
	here, _ := os.Hostname()
	endpoint, err := wire.ReadEndpoint(h.Dir)
	hasEndpoint := err == nil

	// A laptop's name changes with its network, so a bridge that is stopping is known by its process alone.
	runsHere := proc.Alive(last.Process) && (last.Machine == here || !hasEndpoint)
	if runsHere || !h.isLocked() || (hasEndpoint && listens(endpoint.Socket)) {
		return "", 0, false
	}
	_, err = os.Lstat(h.socket())
	switch {
	case last.Machine != "" && last.Machine != here && (!hasEndpoint || endpoint.PID == last.PID):
		return fmt.Sprintf("a bridge on another machine, %s (pid %d),", last.Machine, last.PID), namedGrace, true
	case !hasEndpoint && err != nil:
		return "", 0, false // an older bridge may be starting here
	case last.Machine == "":
		return "a bridge on another machine, too old to leave that machine's name,", unnamedGrace, true
	default:
		return fmt.Sprintf("a bridge on another machine or in a container (the last to leave its name was %s)", last.Machine), unnamedGrace, true
	}
}

func (h Home) isLocked() bool {
	lock, err := os.Open(h.LockFile())
	if err != nil {
		return false
	}
	defer flock.Release(lock)
	return errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// listens reports whether a process of this machine has the socket, however slow it is.
func listens(socket string) bool {
	conn, err := unixsocket.Dial(socket)
	if err == nil {
		conn.Close()
	}
	return !errors.Is(err, syscall.ECONNREFUSED) && !errors.Is(err, syscall.ENOTSOCK) && !errors.Is(err, fs.ErrNotExist)
}
