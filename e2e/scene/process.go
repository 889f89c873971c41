package scene

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// peer is a process that the scene steers.
type peer struct{ client *rpc.Client }

func (p peer) call(method string, args, reply any) error {
	select {
	case call := <-p.client.Go(steer.Service+"."+method, args, reply, nil).Done:
		if call.Error != nil {
			return fmt.Errorf("%s: %w", method, call.Error)
		}
		return nil
	case <-time.After(Patience):
		return fmt.Errorf("%s %+v: still going after %v", method, args, Patience)
	}
}

func (s *Scene) listen(name string) *net.UnixListener {
	s.tb.Helper()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(s.Dir, name)})
	s.check(err)
	return listener
}

func (s *Scene) startLauncher() {
	s.tb.Helper()
	listener := s.listen("launcher.sock")
	defer listener.Close()
	// The shell exits at once, which cuts the launcher off from this process.
	cmd := s.Command("sh", "-c", `"$0" "$1" &`, Build(s.tb, "./e2e/launcher"), listener.Addr().String())
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	s.check(cmd.Run())
	s.check(listener.SetDeadline(time.Now().Add(Patience)))
	conn, err := listener.Accept()
	s.check(err)
	s.launcher = peer{rpc.NewClient(conn)}
}

func (s *Scene) leave() {
	defer s.launcher.client.Close()
	if s.tb.Failed() {
		s.tb.Logf("rows at the end:\n%s", s.describeRows())
	}
	if err := s.launcher.call("Close", steer.None{}, nil); err != nil {
		s.tb.Error(err)
	}
	// Where the launcher cannot adopt orphans, a bridge started on demand is still there.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	client := s.Client()
	defer client.Close()
	if info, err := client.Info(ctx); err == nil && info.PID != os.Getpid() {
		_ = syscall.Kill(info.PID, syscall.SIGKILL)
	}
}

// Spec is a process to start detached: with no terminal, and not below the test.
type Spec struct {
	Argv []string
	// Dir is the working folder, by default the scene's home.
	Dir string
	// Env adds to the scene's environment, or overrides it, as NAME=value.
	Env   []string
	Stdin string
	// Log names one file for both output streams.
	Log string
}

// Process is a process of the scene.
type Process struct {
	PID int

	scene    *Scene
	identity model.Process
	streams  [3]string
}

// Process returns a handle on a process that something in the scene started.
func (s *Scene) Process(pid int) *Process {
	info, _ := proc.Read(pid) // one that is already gone is simply never alive
	return &Process{PID: pid, scene: s, identity: info.Process}
}

// ProcessFromFile returns a handle on the process whose id has been written to a file.
func (s *Scene) ProcessFromFile(path string) *Process {
	s.tb.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(s.ReadFile(path)))
	if err != nil {
		s.tb.Fatalf("%s holds no process id: %v", path, err)
	}
	return s.Process(pid)
}

// Launch starts a process.
func (s *Scene) Launch(spec Spec) *Process {
	s.tb.Helper()
	base := filepath.Join(s.folder("streams"), strconv.Itoa(s.next()))
	launch := steer.Launch{
		Path: s.lookPath(spec.Argv[0]), Argv: spec.Argv, Dir: cmp.Or(spec.Dir, s.Home),
		Env:     (&exec.Cmd{Env: slices.Concat(s.Env(), spec.Env)}).Environ(),
		Streams: [3]string{os.DevNull, cmp.Or(spec.Log, base+".out"), cmp.Or(spec.Log, base+".err")},
	}
	if spec.Stdin != "" {
		launch.Streams[0] = base + ".in"
		s.WriteFile(launch.Streams[0], spec.Stdin)
	}
	var pid int
	s.check(s.launcher.call("Start", launch, &pid))
	process := s.Process(pid)
	process.streams = launch.Streams
	return process
}

// Start starts a command.
func (s *Scene) Start(argv ...string) *Process {
	s.tb.Helper()
	return s.Launch(Spec{Argv: argv})
}

// Run runs a command to its end.
func (s *Scene) Run(argv ...string) steer.Output {
	s.tb.Helper()
	return s.Start(argv...).Wait()
}

// Must runs a command that has to succeed, and returns its output.
func (s *Scene) Must(argv ...string) string {
	s.tb.Helper()
	output := s.Run(argv...)
	if output.Code != 0 {
		s.tb.Fatalf("%q: exit status %d\n%s%s", argv, output.Code, output.Stdout, output.Stderr)
	}
	return output.Stdout
}

// MustFail runs a command that has to exit with status 1 and say why.
func (s *Scene) MustFail(why string, argv ...string) {
	s.tb.Helper()
	if output := s.Run(argv...); output.Code != 1 || !strings.Contains(output.Stderr, why) {
		s.tb.Fatalf("%q gave %+v, want status 1 and %q", argv, output, why)
	}
}

// Command returns a command with the scene's environment, for pipes and timing.
// Unlike all else it is a child of the test, which has to wait for it.
func (s *Scene) Command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.tb.Context(), s.lookPath(argv[0]), argv[1:]...)
	cmd.Dir, cmd.Env = s.Home, s.Env()
	return cmd
}

func (s *Scene) lookPath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Bin, name)
}

// Wait waits for a process that [Scene.Launch] started.
func (p *Process) Wait() steer.Output {
	p.scene.tb.Helper()
	var code int
	if err := p.scene.launcher.call("Wait", p.PID, &code); err != nil {
		p.scene.tb.Fatalf("%q: %v\n%+v", proc.Command(p.PID), err, p.Output())
	}
	output := p.Output()
	output.Code = code
	return output
}

// Output returns what a process that [Scene.Launch] started has written so far.
func (p *Process) Output() steer.Output {
	return steer.Output{Stdout: p.scene.ReadFile(p.streams[1]), Stderr: p.scene.ReadFile(p.streams[2])}
}

// Alive reports whether the process still runs.
func (p *Process) Alive() bool { return p.identity.PID != 0 && proc.Alive(p.identity) }

// Started returns the process's start, as the kernel counts it.
func (p *Process) Started() uint64 { return p.identity.Start }

// Signal sends a signal to the process, which must be alive.
func (p *Process) Signal(signal syscall.Signal) {
	p.scene.tb.Helper()
	if !p.Alive() {
		p.scene.tb.Fatalf("cannot send %v to process %d: it is gone", signal, p.PID)
	}
	p.scene.check(syscall.Kill(p.PID, signal))
}

// Kill does what kill -9 does, and waits until the process is gone.
func (p *Process) Kill() {
	p.scene.tb.Helper()
	p.Signal(syscall.SIGKILL)
	p.WantGone()
}

// WantGone waits for the process to exit.
func (p *Process) WantGone() {
	p.scene.tb.Helper()
	p.scene.Eventually(func() error {
		return Unless(!p.Alive(), "process %d still runs", p.PID)
	})
}

// Unless returns an error unless ok, for the probes of [Scene.Eventually].
func Unless(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}
