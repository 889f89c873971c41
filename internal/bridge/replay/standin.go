package replay

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/sys/proc"
)

const (
	// startTick is how finely the kernel tells when a process started.
	startTick = 10 * time.Millisecond
	// maxStandIns keeps a recording from using up the processes that a person may have.
	maxStandIns = 1000
)

// StandIn reports whether a replay started this process. If so, it has waited until that is done with it.
func StandIn() bool {
	if os.Getenv(recording.StandInVariable) == "" {
		return false
	}
	_, _ = os.Stdout.WriteString("\n")
	_, _ = io.Copy(io.Discard, os.Stdin)
	return true
}

// standIn is a process in the place of a recorded one. The bridge asks the kernel
// about each agent, so a replay gives it real processes, which do nothing.
type standIn struct {
	proc.Info
	cmd *exec.Cmd
}

// standIns starts each one when it is first needed.
type standIns struct {
	recorded  map[int]recording.Entry
	live      map[int]standIn
	lastStart time.Time
	// numbers are the recorded numbers of the processes started so far, by pid.
	numbers map[int]int
}

func newStandIns(entries []recording.Entry) *standIns {
	s := &standIns{recorded: map[int]recording.Entry{}, live: map[int]standIn{}, numbers: map[int]int{}}
	for _, entry := range entries {
		if entry.Kind == recording.KindProcess {
			s.recorded[entry.Process] = entry
		}
	}
	return s
}

func (s *standIns) get(ctx context.Context, number int) (proc.Info, error) {
	if known, live := s.live[number]; live {
		return known.Info, nil
	}
	if len(s.live) == maxStandIns {
		return proc.Info{}, fmt.Errorf("more than %d processes are alive at once", maxStandIns)
	}
	// The bridge goes by which of two processes is the younger, so no two may seem to start together.
	time.Sleep(time.Until(s.lastStart.Add(startTick)))
	started, err := startStandIn(ctx, s.recorded[number])
	if err != nil {
		return proc.Info{}, fmt.Errorf("start a stand-in for process %d: %w", number, err)
	}
	s.live[number], s.numbers[started.PID], s.lastStart = started, number, time.Now()
	return started.Info, nil
}

func (s *standIns) isLive(number int) bool {
	_, live := s.live[number]
	return live
}

// startStandIn runs this program under the agent's name. It ends when its input does, so it cannot outlast the replay.
func startStandIn(ctx context.Context, recorded recording.Entry) (standIn, error) {
	program, err := os.Executable()
	if err != nil {
		return standIn{}, err
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, recorded.Args...)
	if cmd.Args[0] = string(recorded.Agent); recorded.Agent == "" {
		cmd.Args[0] = "unknown"
	}
	// With no terminal and no environment, it is in nobody's pane.
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{recording.StandInVariable + "=1"}, &syscall.SysProcAttr{Setsid: true}
	if _, err := cmd.StdinPipe(); err != nil {
		return standIn{}, err
	}
	ready, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return standIn{}, err
	}
	started := standIn{cmd: cmd}
	// Until the program runs, the kernel may not have its arguments to give.
	if _, err = ready.Read(make([]byte, 1)); err == nil {
		started.Info, err = proc.Read(cmd.Process.Pid)
	}
	if err != nil {
		started.end()
	}
	return started, err
}

func (s standIn) end() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}

// end ends a stand-in, and reports false if there was none.
func (s *standIns) end(number int) (proc.Info, bool) {
	known, live := s.live[number]
	if live {
		known.end()
		delete(s.live, number)
	}
	return known.Info, live
}

func (s *standIns) close() {
	for number := range s.live {
		s.end(number)
	}
}
