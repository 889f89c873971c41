// Package filewatch follows one small file as a person edits it.
//
// It asks the kernel directly, because the file may lie beside the journal.
// There fsnotify would wake for each write on Linux. On macOS it would open
// every file in the folder, and closing the journal drops SQLite's locks.
package filewatch

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// A save has several steps, so new contents count only once they have lasted
	// this long. An empty or missing file is most often one of those steps.
	steadyFor      = 50 * time.Millisecond
	blankSteadyFor = time.Second

	// pollEvery applies only while the system has no watch to spare, or the home folder would need one.
	pollEvery = 2 * time.Second
	maxLinks  = 40
)

// Contents yields what readFile returns for path: at once, and again after
// each change, until ctx ends. The file and its folder need not exist, and
// either may be a symbolic link.
func Contents(ctx context.Context, path string, readFile func(string) ([]byte, error)) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		var last *reading
		for data, err := range Readings(ctx, path, readFile) {
			now := reading{data, err}
			if (last == nil || !now.equal(*last)) && !yield(data, err) {
				return
			}
			last = &now
		}
	}
}

// Readings is [Contents] for a caller that also reads the file at other times. It yields as well
// when the file may have been changed and changed back, since the caller may have read it in between.
func Readings(ctx context.Context, path string, readFile func(string) ([]byte, error)) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		file := follower{path: path, readFile: readFile}
		defer file.kernel.close()
		last := file.read()
		for ctx.Err() == nil && yield(last.data, last.err) {
			last = file.next(ctx, last)
		}
	}
}

// IsHome reports whether a folder is the person's home. That is never watched: all
// kinds of programs write there, and none of it is our business.
func IsHome(folder string) bool {
	home, err := os.Stat(os.Getenv("HOME"))
	info, _ := os.Stat(folder) // nothing is the same file as none
	return err == nil && os.SameFile(home, info)
}

// A reading is the file at one moment.
type reading struct {
	data []byte
	err  error
}

func (r reading) equal(other reading) bool {
	return bytes.Equal(r.data, other.data) && fmt.Sprint(r.err) == fmt.Sprint(other.err)
}

type follower struct {
	path     string
	readFile func(string) ([]byte, error)
	kernel   notifier
	watched  bool // whether the kernel will report a change since the latest read
}

// next waits until the file may have changed, and returns its first lasting reading. One that is the same as last has lasted already.
func (f *follower) next(ctx context.Context, last reading) reading {
	latest := last
	var due time.Time // when latest will have lasted long enough
	for ctx.Err() == nil {
		f.wait(ctx, due)
		switch now := f.read(); {
		case now.equal(last):
			return now
		case !now.equal(latest) && len(now.data) == 0:
			latest, due = now, time.Now().Add(blankSteadyFor)
		case !now.equal(latest):
			latest, due = now, time.Now().Add(steadyFor)
		case !time.Now().Before(due):
			return now
		}
	}
	return last
}

// read sets the watches before it reads, so that no change falls between the two.
func (f *follower) read() reading {
	// A folder can appear while the watches are being set, so look until the way stays the same.
	var watching []string
	for way := wayTo(f.path); !slices.Equal(way, watching); way = wayTo(f.path) {
		watching, f.watched = way, !slices.ContainsFunc(way, IsHome) && f.kernel.watch(way) == nil
	}
	data, err := f.readFile(f.path)
	return reading{data, err}
}

// wait returns when the file may have changed, or at the deadline if there is one.
func (f *follower) wait(ctx context.Context, deadline time.Time) {
	if !f.watched && deadline.IsZero() {
		deadline = time.Now().Add(pollEvery)
	}
	if !deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	if f.watched {
		f.kernel.wait(ctx)
	} else {
		<-ctx.Done()
	}
}

// wayTo lists what decides the contents of path: the folder of each link on the
// way, the last folder that exists, and the file if it does.
func wayTo(path string) []string {
	const separator = string(filepath.Separator)
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	var way []string
	here, ahead := separator, strings.Split(path, separator)
	for len(ahead) > 0 && len(way) < maxLinks {
		step := filepath.Join(here, ahead[0])
		ahead = ahead[1:]
		if _, err := os.Lstat(step); err != nil {
			return append(way, here)
		}
		target, err := os.Readlink(step)
		if err != nil {
			here = step
			continue
		}
		way, ahead = append(way, here), append(strings.Split(target, separator), ahead...)
		if filepath.IsAbs(target) {
			here = separator
		}
	}
	return append(way, filepath.Dir(here), here)
}
