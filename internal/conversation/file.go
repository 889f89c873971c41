package conversation

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

const (
	blockBytes = 64 << 10
	minWeight  = 256
	// maxLineBytes is the longest line that is read whole. A longer one loses its pictures, or else has each string cut.
	maxLineBytes = 1 << 20
)

// file reads a transcript's lines in either direction, in bounded memory. It sees the
// file at the size that it had when opened. After a failed read, lines end early and err says why.
type file struct {
	*os.File
	size     int64
	modified time.Time
	err      error

	block      []byte
	blockStart int64
	line       []byte
}

// span is where one line lies, with its line feed.
type span struct{ start, end int64 }

func (s span) isHuge() bool { return s.end-s.start > maxLineBytes }

// weight is how much of a budget in bytes a line takes. A huge line does not use it all up, and an empty one is not free.
func (s span) weight() int { return int(min(max(s.end-s.start, minWeight), maxLineBytes)) }

// missingError is an [fs.ErrNotExist] in words for a person.
type missingError string

func (path missingError) Error() string { return "the transcript " + string(path) + " does not exist" }
func (missingError) Unwrap() error      { return fs.ErrNotExist }

func openFile(path string) (*file, error) {
	opened, info, err := safefile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		for _, packed := range []string{path + ".zst", path + ".gz"} {
			if _, err := os.Stat(packed); err == nil {
				return nil, compressed(packed)
			}
		}
		return nil, missingError(path)
	}
	if err != nil {
		return nil, fmt.Errorf("the transcript cannot be read: %w", err)
	}
	f := &file{File: opened, size: info.Size(), modified: info.ModTime()}
	const gzip, zstd = "\x1f\x8b", "\x28\xb5\x2f\xfd"
	if head := f.readInto(nil, 0, min(f.size, 4)); bytes.HasPrefix(head, []byte(gzip)) || string(head) == zstd {
		f.Close()
		return nil, compressed(path)
	}
	return f, nil
}

func compressed(path string) error {
	return fmt.Errorf("the transcript %s is compressed, and can be read only once it is unpacked", path)
}

// readInto returns the bytes from start to end, in buffer if that has room.
func (f *file) readInto(buffer []byte, start, end int64) []byte {
	buffer = slices.Grow(buffer[:0], int(end-start))[:end-start]
	if _, err := f.ReadAt(buffer, start); err != nil && f.err == nil {
		f.err = fmt.Errorf("the transcript %s changed or failed while it was read: %w", f.Name(), err)
	}
	return buffer
}

func (f *file) blockHas(start, end int64) bool {
	return start >= f.blockStart && end <= f.blockStart+int64(len(f.block))
}

func (f *file) load(start, end int64) { f.block, f.blockStart = f.readInto(f.block, start, end), start }

// endOfLine returns the offset after the first line feed at or after from.
func (f *file) endOfLine(from int64) (end int64, found bool) {
	for from < f.size && f.err == nil {
		if !f.blockHas(from, from+1) {
			f.load(from, min(from+blockBytes, f.size))
		}
		rest := f.block[from-f.blockStart:]
		if i := bytes.IndexByte(rest, '\n'); i >= 0 {
			return from + int64(i) + 1, f.err == nil
		}
		from += int64(len(rest))
	}
	return 0, false
}

// startOfLine returns the offset after the last line feed before to, or 0.
func (f *file) startOfLine(to int64) int64 {
	for to > 0 && f.err == nil {
		if !f.blockHas(to-1, to) {
			f.load(max(0, to-blockBytes), to)
		}
		if i := bytes.LastIndexByte(f.block[:to-f.blockStart], '\n'); i >= 0 {
			return f.blockStart + int64(i) + 1
		}
		to = f.blockStart
	}
	return 0
}

// after gives the whole lines from the start of one on.
func (f *file) after(offset int64) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := offset; ; {
			end, found := f.endOfLine(start)
			if !found || !yield(span{start, end}) {
				return
			}
			start = end
		}
	}
}

// before gives the lines before the start of one, the nearest first.
func (f *file) before(offset int64) iter.Seq[span] {
	return func(yield func(span) bool) {
		for end := offset; end > 0; {
			start := f.startOfLine(end - 1)
			if f.err != nil || !yield(span{start, end}) {
				return
			}
			end = start
		}
	}
}
