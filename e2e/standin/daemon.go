package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"

	"github.com/agenttui/agenttui/e2e/steer"
)

// order is the one line that a client sends the daemon. It starts a worker, or
// else turns the connection into the terminal of the worker named by Attach.
type order struct {
	Origin origin
	Cwd    string
	Args   []string
	Attach string
}

// daemon hosts background sessions, each on a terminal of its own. They all
// inherit its environment, and so the pane of whoever started it.
type daemon struct {
	mu      sync.Mutex
	roster  map[string]object
	workers map[string]*worker
}

type worker struct {
	terminal *os.File
	mu       sync.Mutex
	screen   []byte
	viewers  []net.Conn
}

func daemonSocket() string { return filepath.Join(configDir, "daemon", "control.sock") }

func shortID(session string) string { return session[:8] }

func supervise() error {
	if err := os.MkdirAll(filepath.Dir(daemonSocket()), 0o700); err != nil {
		return err
	}
	_ = os.Remove(daemonSocket()) // left by a daemon that was killed
	listener, err := new(net.ListenConfig).Listen(context.Background(), "unix", daemonSocket())
	if err != nil {
		return err
	}
	d := &daemon{roster: map[string]object{}, workers: map[string]*worker{}}
	go func() {
		for {
			conn, err := listener.Accept()
			check(err)
			go d.serve(conn)
		}
	}()
	return steer.Serve(os.Getenv(steer.EnvSocket), d)
}

// Status tells the scene that this process has no session.
func (*daemon) Status(_ steer.None, status *steer.Status) error {
	status.PID = os.Getpid()
	return nil
}

func (d *daemon) serve(conn net.Conn) {
	defer conn.Close()
	input := bufio.NewReader(conn)
	line, _ := input.ReadBytes('\n')
	var o order
	if json.Unmarshal(line, &o) != nil {
		return
	}
	if o.Attach == "" {
		check(d.spawn(o))
		return
	}
	d.mu.Lock()
	w := d.workers[o.Attach]
	d.mu.Unlock()
	if w == nil {
		fmt.Fprintf(conn, "No job matching %q\r\n", o.Attach)
		return
	}
	w.mu.Lock()
	_, _ = conn.Write(w.screen)
	w.viewers = append(w.viewers, conn)
	w.mu.Unlock()
	_, _ = io.Copy(w.terminal, input) // until either side leaves
}

// spawn holds the lock until the roster is written. An entry is never removed,
// so the roster goes stale as the real one does.
func (d *daemon) spawn(o order) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	short := shortID(o.Origin.ID)
	launch := object{"mode": "prompt", "args": []string{}}
	if o.Origin.Parent != "" {
		launch = object{"mode": "resume", "sessionId": o.Origin.Parent, "fork": o.Origin.Source == "fork"}
	}
	entry := object{
		"pid": os.Getpid(), "procStart": procStart(os.Getpid()), "sessionId": o.Origin.ID, "cwd": o.Cwd, "cliVersion": version,
		"rvAuth": "roster-secret-rv", "ptyAuth": "roster-secret-pty", "dispatch": object{"source": "shell", "launch": launch},
	}
	d.roster[short] = entry
	d.writeRosterLocked()

	cmd := exec.CommandContext(context.Background(), "claude", append([]string{workerFlag, o.Origin.ID + ":" + o.Origin.Source}, o.Args...)...)
	cmd.Dir = o.Cwd
	cmd.Env = append(cmd.Environ(), "CLAUDE_JOB_DIR="+filepath.Join(configDir, "jobs", short))
	terminal, err := pty.Start(cmd)
	if err != nil {
		return fmt.Errorf("start a worker: %w", err)
	}
	entry["replPid"], entry["replProcStart"] = cmd.Process.Pid, procStart(cmd.Process.Pid)
	d.writeRosterLocked()
	w := &worker{terminal: terminal}
	d.workers[short] = w
	go func() {
		_, _ = io.Copy(w, terminal) // until the worker exits
		_ = cmd.Wait()
		w.dismissViewers()
	}()
	return nil
}

func (d *daemon) writeRosterLocked() {
	writeFile(filepath.Join(configDir, "daemon", "roster.json"), os.O_TRUNC,
		object{"proto": 1, "supervisorPid": os.Getpid(), "updatedAt": time.Now().UnixMilli(), "workers": d.roster})
}

func (w *worker) Write(output []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.screen = append(w.screen, output...)
	for _, viewer := range w.viewers {
		_, _ = viewer.Write(output) // it may have detached
	}
	return len(output), nil
}

func (w *worker) dismissViewers() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, viewer := range w.viewers {
		viewer.Close()
	}
}

// workerArgs are the options that carry over to a worker.
func workerArgs(opts options) []string {
	var args []string
	for name, value := range opts.flags {
		args = append(args, strings.TrimSuffix(name+"="+value, "="))
	}
	if args = append(args, opts.words...); len(opts.rest) > 0 {
		args = append(append(args, "--"), opts.rest...)
	}
	return args
}
