// Command launcher starts a scene's processes. It has no terminal and does not
// descend from the test, so agenttui sees the same ancestry whether the tests
// were run by a person, by CI or by a coding agent. When the scene hangs up, or
// the test dies, it kills everything that it started.
package main

import (
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/agenttui/agenttui/e2e/steer"
)

func main() {
	l := &Launcher{children: map[int]*child{}}
	if err := adoptOrphans(); err != nil {
		log.Fatal(err)
	}
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	go func() {
		for range exits {
			l.reap()
		}
	}()
	err := steer.Serve(os.Args[1], l)
	l.killAll()
	if err != nil {
		log.Fatal(err)
	}
}

// Launcher is the service that the scene calls.
type Launcher struct {
	mu       sync.Mutex
	children map[int]*child
}

type child struct {
	exited chan struct{}
	code   int
}

// Start starts a process and gives its pid.
func (l *Launcher) Start(launch steer.Launch, pid *int) error {
	var files []uintptr
	for i, path := range launch.Streams {
		flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
		if i == 0 {
			flags = os.O_RDONLY
		}
		file, err := os.OpenFile(path, flags, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		files = append(files, file.Fd())
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	started, err := syscall.ForkExec(launch.Path, launch.Argv, &syscall.ProcAttr{
		Dir: launch.Dir, Env: launch.Env, Files: files, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return fmt.Errorf("start %s: %w", launch.Path, err)
	}
	l.children[started] = &child{exited: make(chan struct{})}
	*pid = started
	return nil
}

// Wait gives a process's exit status.
func (l *Launcher) Wait(pid int, code *int) error {
	l.mu.Lock()
	c := l.children[pid]
	l.mu.Unlock()
	if c == nil {
		return fmt.Errorf("process %d was not started here", pid)
	}
	<-c.exited
	*code = c.code
	return nil
}

// Close kills every process, and returns once they are gone.
func (l *Launcher) Close(steer.None, *steer.None) error {
	l.killAll()
	return nil
}

func (l *Launcher) reap() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.reapLocked(-1, syscall.WNOHANG) {
	}
}

func (l *Launcher) reapLocked(which, options int) bool {
	var status syscall.WaitStatus
	pid, _ := syscall.Wait4(which, &status, options, nil)
	if c := l.children[pid]; c != nil && c.running() {
		c.code = status.ExitStatus()
		close(c.exited)
	}
	return pid > 0
}

// killAll holds the lock, so no pid is reaped, and free for reuse, between
// being listed and being killed.
func (l *Launcher) killAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		pids := adopted()
		for pid, c := range l.children {
			if c.running() {
				_ = syscall.Kill(-pid, syscall.SIGKILL)
				pids = append(pids, pid)
			}
		}
		if len(pids) == 0 {
			return
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		for _, pid := range pids {
			l.reapLocked(pid, 0)
		}
	}
}

func (c *child) running() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}
