package proc

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"testing"
)

// execsLeft makes the test binary a program that replaces itself that many
// times, never from its first thread, and then waits for its input to end.
const execsLeft = "PROC_TEST_EXECS_LEFT"

func init() {
	left, err := strconv.Atoi(os.Getenv(execsLeft))
	if err != nil {
		return
	}
	runtime.LockOSThread()
	if left > 0 {
		go func() { panic(syscall.Exec(os.Args[0], os.Args, []string{execsLeft + "=" + strconv.Itoa(left-1)})) }()
	} else {
		os.Stdout.Close()
	}
	_, _ = os.Stdin.Read(make([]byte, 1))
	os.Exit(0)
}

func TestAProcessStaysAliveThroughAnExecFromItsSecondThread(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = []string{execsLeft + "=100"}
	_, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	settled := make(chan struct{})
	go func() {
		_, _ = out.Read(make([]byte, 1))
		close(settled)
	}()
	for {
		if _, err := Read(cmd.Process.Pid); err != nil {
			t.Fatal(err)
		}
		select {
		case <-settled:
			return
		default:
		}
	}
}
