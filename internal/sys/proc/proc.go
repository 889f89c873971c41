// Package proc asks the kernel about processes, without starting any.
package proc

import (
	"errors"
	"iter"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// ErrGone is returned for a process that has exited, a zombie included.
var ErrGone = errors.New("no such process")

// maxAncestors bounds a walk that pid reuse could otherwise send in a circle.
const maxAncestors = 128

// Terminal is a terminal's device number. Zero is none.
type Terminal uint64

// Info is a live process.
type Info struct {
	model.Process
	Parent int
	Group  int
	UID    int
	// Name is the kernel's short name for the program.
	Name string
	// Terminal is the controlling terminal, and Foreground the process group that reads it.
	Terminal   Terminal
	Foreground int
	// Stopped marks a process suspended by a signal.
	Stopped bool
}

// Alive reports whether this very process still runs. Being out of files to
// ask the kernel with is no sign that it has died.
func Alive(process model.Process) bool {
	info, err := readWithoutUser(process.PID)
	return (err == nil && info.Process == process) || IsOutOfFiles(err)
}

// Chain returns the process pid and then its ancestors, nearest first. Unlike
// [Ancestry], it fails rather than stop short for lack of files.
func Chain(pid int) ([]Info, error) {
	var chain []Info
	for pid != 0 && len(chain) < maxAncestors {
		info, err := Read(pid)
		if IsOutOfFiles(err) {
			return nil, err
		}
		if err != nil {
			break
		}
		chain, pid = append(chain, info), info.Parent
	}
	return chain, nil //nolint:nilerr // the walk ends at a parent that is gone or hidden, or at pid 0
}

// Ancestry yields the process pid and then its ancestors, nearest first.
func Ancestry(pid int) iter.Seq[Info] {
	return func(yield func(Info) bool) {
		for range maxAncestors {
			info, err := Read(pid)
			if err != nil || !yield(info) {
				return
			}
			pid = info.Parent
		}
	}
}

// Descends reports whether the process pid is ancestor, or runs beneath it.
func Descends(pid int, ancestor model.Process) bool {
	for info := range Ancestry(pid) {
		if info.Process == ancestor {
			return true
		}
	}
	return false
}

// Getenv returns a look-up in the environment that a process started with.
func Getenv(pid int) func(name string) string {
	environment := environ(pid)
	return func(name string) string {
		for _, entry := range environment {
			if value, ok := strings.CutPrefix(entry, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

// Command returns a process's arguments, beginning with its script when an
// interpreter runs one, and otherwise with its program.
func Command(pid int) []string { return withoutInterpreter(arguments(pid)) }

func withoutInterpreter(argv []string) []string {
	if len(argv) == 0 {
		return nil
	}
	switch strings.TrimRight(filepath.Base(argv[0]), "0123456789.") {
	case "node", "nodejs", "bun", "deno", "python", "perl", "ruby", "sh", "bash", "dash", "zsh":
	default:
		return argv
	}
	for i, arg := range argv[1:] {
		if !strings.HasPrefix(arg, "-") {
			return argv[i+1:]
		}
		if !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c") {
			break // what follows is code, not the name of a script
		}
	}
	return argv
}
