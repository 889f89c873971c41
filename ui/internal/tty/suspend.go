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
	for ancestor := range proc.Ancestry(os.Getpid()) {
		// sudo passes a stop on to whatever started it, from a terminal of its own.
		if ancestor.Group != group && ancestor.Name == "sudo" {
			group = ancestor.Group
		}
		if ancestor.Group != group {
			// A shell gives each job a group. One with no job control stays in its job's.
			return ancestor.Terminal != 0 && ancestor.Foreground == group && takesCommands(ancestor.Name, proc.Command(ancestor.PID))
		}
	}
	return false
}

// takesCommands reports whether a program is a shell that a person types to, and not one that runs a given line.
func takesCommands(name string, argv []string) bool {
	runsLine := func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
	}
	name = strings.TrimRight(strings.TrimSuffix(name, "-wrapped"), "0123456789.-") // as in .fish-wrapped, zsh-5.9 and ksh93
	isShell := strings.HasSuffix(name, "sh") || name == "nu" || name == "busybox"
	return isShell && (len(argv) == 0 || !slices.ContainsFunc(argv[1:], runsLine))
}
