package proc

import (
	"errors"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestAHandleSignalsOnlyItsOwnProcess(t *testing.T) {
	t.Parallel()
	cmd, child := startShell(t)
	if _, err := Open(model.Process{PID: child.PID, Start: child.Start - 1}); !errors.Is(err, ErrGone) {
		t.Fatalf("opening an earlier owner of the pid returned %v", err)
	}
	handle, err := Open(child.Process)
	if err != nil {
		t.Fatal(err)
	}
	defer handle.Close()
	if err := handle.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err == nil || err.Error() != "signal: terminated" {
		t.Errorf("the process ended with %v", err)
	}
	if err := handle.Signal(syscall.SIGKILL); !errors.Is(err, ErrGone) {
		t.Errorf("a signal after its exit returned %v", err)
	}
}
