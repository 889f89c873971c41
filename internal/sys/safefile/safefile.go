// Package safefile reads files that others name or write, where a path may turn
// out to be a pipe, a device or something enormous. It never blocks on such a file.
// It also replaces a file in one step.
package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Why a file that exists is not read.
var (
	ErrSpecial  = errors.New("not a regular file")
	ErrTooLarge = errors.New("file too large")
)

// Open opens a regular file for reading, following links.
func Open(path string) (*os.File, fs.FileInfo, error) {
	// Merely opening a device can act on it, so look first.
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	special := &fs.PathError{Op: "open", Path: path, Err: ErrSpecial}
	if !info.Mode().IsRegular() {
		return nil, nil, special
	}
	// The flags and the second look cover a swap since the first.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	if info, err = file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, nil, errors.Join(special, err, file.Close())
	}
	return file, info, nil
}

// ReadFile returns the whole of a regular file of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, info, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	// Reading no further than the stated size avoids blocking on the kernel's endless
	// files, such as /proc/kmsg, which claim to be regular and empty.
	data := make([]byte, info.Size())
	n, err := file.ReadAt(data, 0)
	if errors.Is(err, io.EOF) {
		err = nil // it has shrunk since
	}
	return data[:n], err
}
