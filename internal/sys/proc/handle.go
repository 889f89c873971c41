package proc

import (
	"errors"
	"os"
	"syscall"

	"github.com/agenttui/agenttui/model"
)

// A Handle signals one process, and never a later one with its pid.
type Handle struct {
	process model.Process
	system  *os.Process
}

// Open returns a handle, which must be closed. It fails with [ErrGone] if this very process has exited.
func Open(process model.Process) (*Handle, error) {
	system, err := os.FindProcess(process.PID) // on Linux, this takes a pidfd
	if err != nil {
		return nil, err
	}
	h := &Handle{process: process, system: system}
	// Only a check that follows shows that the pidfd is of the right process.
	if err := h.check(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

func (h *Handle) check() error {
	info, err := Read(h.process.PID)
	if err == nil && info.Process != h.process {
		return ErrGone
	}
	return err
}

// Signal fails with [ErrGone] once the process has been reaped.
func (h *Handle) Signal(signal syscall.Signal) error {
	if hasPidfd := h.system.WithHandle(func(uintptr) {}) == nil; !hasPidfd {
		if err := h.check(); err != nil {
			return err
		}
	}
	err := h.system.Signal(signal)
	if errors.Is(err, os.ErrProcessDone) {
		return ErrGone
	}
	return err
}

// Close releases the handle.
func (h *Handle) Close() { _ = h.system.Release() }
