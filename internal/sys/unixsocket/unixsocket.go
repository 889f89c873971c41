// Package unixsocket connects to a unix socket without package net, which a hook must not import.
package unixsocket

import (
	"os"
	"syscall"
)

// Dial connects to the socket at a path. It never waits: a listener with a full backlog is an error.
func Dial(path string) (*os.File, error) {
	syscall.ForkLock.RLock() // macOS cannot make a socket and mark it in one step
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	if err = syscall.SetNonblock(fd, true); err == nil {
		err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: path})
	}
	if err != nil {
		syscall.Close(fd)
		return nil, &os.PathError{Op: "connect to", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}
