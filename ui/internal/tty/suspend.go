package tty

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/sys/proc"
)

// CanSuspend reports whether a shell with job control started this process, and
// so can resume it. Anywhere else a suspended dashboard would hang for good.
func CanSuspend() bool {
	group := unix.Getpgrp()
	for process := range proc.Ancestry(os.Getpid()) {
		// sudo passes a stop on to whatever started it, from a terminal of its own.
		if process.Group != group && process.Name == "sudo" {
			group = process.Group
		}
		if process.Group != group {
			// A shell gives each job a group. One with no job control stays in its job's.
			return process.Terminal != 0 && process.Foreground == group && takesCommands(process.Name, proc.Arguments(process.PID))
		}
		// The shell takes the terminal back only once its job has stopped.
		if ignoredSignals(process.PID)&(1<<(unix.SIGTSTP-1)) != 0 {
			return false
		}
	}
	return false
}

// optionsWithValue are the shells' options whose next word is neither a script nor a line to run.
var optionsWithValue = []string{"-o", "+o", "-O", "+O", "--rcfile", "--init-file", "--emulate", "-C", "--init-command", "--config", "--env-config"}

// takesCommands reports whether a program is a shell that a person types to, and not one that runs a given line or script.
func takesCommands(name string, argv []string) bool {
	for i := 1; i < len(argv); i++ {
		isOption := strings.HasPrefix(argv[i], "-") || strings.HasPrefix(argv[i], "+") || slices.Contains(optionsWithValue, argv[i-1])
		namesShell := i == 1 && (name == "busybox" || name == "xonsh") // as in "busybox sh" and "python3 /bin/xonsh"
		if !isOption && !namesShell {
			return false
		}
	}
	name = strings.TrimRight(strings.TrimSuffix(name, "-wrapped"), "0123456789.-") // as in .fish-wrapped, zsh-5.9 and ksh93
	return strings.HasSuffix(name, "sh") || name == "nu" || name == "busybox"
}
