package tap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/setup/home"
)

// Reader is the recorder's end. A folder has one at a time.
type Reader struct {
	dir  string
	lock *os.File
	pipe int
	// unreadable counts the notes that were announced and could not be read.
	unreadable int
}

// Open has the folder's hooks leave notes from now on, until the reader is closed.
func Open(folder home.Home) (*Reader, error) {
	if err := folder.Prepare(); err != nil {
		return nil, err
	}
	dir := dirOf(folder)
	lock, err := os.OpenFile(dir+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock the folder for recording: %w", err)
	}
	r := &Reader{dir: dir, lock: lock}
	if err = unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		err = errors.New("another `agenttui record` is running; stop it first")
	} else if err == nil {
		err = r.create()
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return r, nil
}

func (r *Reader) create() (err error) {
	os.RemoveAll(r.dir) // what a killed recorder left
	pipe := filepath.Join(r.dir, pipeName)
	if err = errors.Join(os.Mkdir(r.dir, 0o700), os.WriteFile(filepath.Join(r.dir, missedName), nil, 0o600), unix.Mkfifo(pipe, 0o600)); err == nil {
		// Being a writer too keeps the pipe from ending each time that a hook closes it.
		r.pipe, err = unix.Open(pipe, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	}
	if err != nil {
		return fmt.Errorf("make a pipe for the hooks in %s: %w", r.dir, err)
	}
	return nil
}

// Wait returns when there is a note to take, or after the time given.
func (r *Reader) Wait(longest time.Duration) {
	_, _ = unix.Poll([]unix.PollFd{{Fd: int32(r.pipe), Events: unix.POLLIN}}, int(longest.Milliseconds())) // a signal only ends it early
}

// Take yields the notes that have come since it was last called, and removes them from the disk.
func (r *Reader) Take() iter.Seq[Note] {
	return func(yield func(Note) bool) {
		for name := range strings.FieldsSeq(r.announced()) {
			path := filepath.Join(r.dir, filepath.Base(name))
			data, _ := os.ReadFile(path) // a failure shows in the decoding
			os.Remove(path)
			var note Note
			head, payload, _ := bytes.Cut(data, []byte("\n"))
			if json.Unmarshal(head, &note) != nil || len(note.Chain) == 0 {
				r.unreadable++
				continue
			}
			if note.Payload = payload; !yield(note) {
				return
			}
		}
	}
}

func (r *Reader) announced() string {
	var names strings.Builder
	var piece [4096]byte
	for {
		n, err := unix.Read(r.pipe, piece[:])
		if n <= 0 && !errors.Is(err, unix.EINTR) {
			return names.String()
		}
		names.Write(piece[:max(n, 0)])
	}
}

// Missed returns how many notes have been lost. It fails once hooks can no longer reach the reader.
func (r *Reader) Missed() (int, error) {
	info, err := os.Stat(filepath.Join(r.dir, missedName))
	if err != nil {
		return r.unreadable, fmt.Errorf("hooks can no longer reach the recorder: %w", err)
	}
	return r.unreadable + int(info.Size()), nil
}

// Close stops the hooks from leaving notes, and removes those that are unread.
func (r *Reader) Close() error {
	return errors.Join(unix.Close(r.pipe), os.RemoveAll(r.dir), r.lock.Close())
}
