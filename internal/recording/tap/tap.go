// Package tap carries what hooks are given to a running `agenttui record`.
//
// The recorder reads a named pipe in a folder of its own. A hook writes a note
// to a file there, and the file's name to the pipe. No step waits for the
// recorder: with none, or a dead one, opening the pipe fails, and the pipe of a
// stopped one fills up, which bounds the notes that it leaves unread.
package tap

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const (
	pipeName = "pipe"
	// missedName is a file that grows by one byte for each note that was lost, which needs no lock.
	missedName = "missed"
)

// Note is what a hook was given, or later how its request ended.
type Note struct {
	At time.Time `json:"at"`
	// Chain is the hook and then its ancestors, which may have gone by the time the note is read.
	Chain []Process `json:"chain"`

	Agent   model.Agent `json:"agent,omitempty"`
	Args    []string    `json:"args,omitempty"`
	Payload []byte      `json:"-"`

	Ending *model.Ending `json:"ending,omitempty"`
}

// Process is a process and what it runs.
type Process struct {
	model.Process
	Name    string   `json:"name"`
	Command []string `json:"command"`
}

// Describe returns a live process with what it runs.
func Describe(info proc.Info) Process {
	return Process{Process: info.Process, Name: info.Name, Command: proc.Command(info.PID)}
}

// Chain returns this process and then its ancestors.
func Chain() (chain []Process) {
	for info := range proc.Ancestry(os.Getpid()) {
		chain = append(chain, Describe(info))
	}
	return chain
}

func dirOf(folder home.Home) string { return filepath.Join(folder.Dir, "recording") }

// Put leaves a note, with its Chain filled in, and reports whether a recorder runs.
func Put(folder home.Home, note Note) bool {
	dir := dirOf(folder)
	pipe, err := syscall.Open(filepath.Join(dir, pipeName), syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer syscall.Close(pipe) //nolint:errcheck // a pipe has nothing to flush
	note.Chain = Chain()
	if send(dir, pipe, note) != nil {
		if missed, err := os.OpenFile(filepath.Join(dir, missedName), os.O_WRONLY|os.O_APPEND, 0); err == nil {
			_, _ = missed.WriteString(".") // only the count would be wrong
			missed.Close()
		}
	}
	return true
}

func send(dir string, pipe int, note Note) error {
	file, err := os.CreateTemp(dir, "note-")
	if err != nil {
		return err
	}
	// The payload follows the rest as it is, since encoding a large one takes time.
	err = json.NewEncoder(file).Encode(note)
	if err == nil {
		_, err = file.Write(note.Payload)
	}
	if err = errors.Join(err, file.Close()); err == nil {
		_, err = syscall.Write(pipe, []byte(filepath.Base(file.Name())+"\n")) // so short a write is whole or nothing
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
}
