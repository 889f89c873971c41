package jsonl

import (
	"bytes"
	"io"
	"iter"
	"slices"
	"sync"
)

// headPiece is how much of a file's start is read at a time.
const headPiece = 16 << 10

// buffers are shared, since a list reads thousands of files, and their garbage would set the reader's peak memory.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// borrow returns a buffer of a size, which is the caller's until it calls giveBack.
func borrow(size int) (buffer []byte, giveBack func()) {
	kept, _ := buffers.Get().(*[]byte)
	*kept = slices.Grow((*kept)[:0], size)[:size]
	return *kept, func() { buffers.Put(kept) }
}

// Head yields the lines in the first size bytes of a file, and reads no further than its
// caller goes. The last may be cut short. A line is valid only until the next.
func Head(file io.ReaderAt, size int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var splitter Splitter
		wanted := true
		emit := func(line []byte) { wanted = wanted && yield(line) }
		head := io.NewSectionReader(file, 0, size)
		piece, giveBack := borrow(headPiece)
		defer giveBack()
		for wanted {
			n, err := head.Read(piece)
			if splitter.Feed(piece[:n], emit); err != nil {
				splitter.Flush(emit)
				return
			}
		}
	}
}

// Tail yields the lines that begin in the last limit bytes of a file of this size, last first.
// A line is valid only until the next.
func Tail(file io.ReaderAt, size, limit int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		// One byte more shows whether the first line is whole.
		from := max(size-limit-1, 0)
		tail, giveBack := borrow(int(size - from))
		defer giveBack()
		n, _ := file.ReadAt(tail, from) // a file that has shrunk gives what it has
		lines := bytes.Split(tail[:n], []byte("\n"))
		if size > limit {
			lines = lines[1:]
		}
		for _, line := range slices.Backward(lines) {
			if len(line) > 0 && !yield(line) {
				return
			}
		}
	}
}
