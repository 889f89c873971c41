package guard

import (
	"bytes"
	"io"
	"slices"
	"sync"
)

// chunkSize is how much is read at a time. A longer line grows the buffer.
const chunkSize = 256 << 10

// lane is one direction of the stream. It writes only whole lines, so that a
// line of guard's own never lands inside another.
type lane struct {
	mu  sync.Mutex
	dst io.Writer
}

// relay copies src until it ends, less the lines that pass turns down, and
// returns what followed the last line break. A line is valid only during the
// call. Failed writes do not stop it: a writer that is not read from would block.
func (l *lane) relay(src io.Reader, pass func(line []byte) bool) (tail []byte) {
	buffer := make([]byte, 0, chunkSize)
	for {
		if len(buffer) == cap(buffer) {
			buffer = slices.Grow(buffer, len(buffer))
		}
		held := len(buffer)
		n, err := src.Read(buffer[held:cap(buffer)])
		buffer = buffer[:held+n]
		if bytes.IndexByte(buffer[held:], '\n') >= 0 {
			rest := l.forward(buffer, pass)
			if cap(buffer) > 4*chunkSize && len(rest) < chunkSize {
				buffer = make([]byte, 0, chunkSize)
			}
			buffer = append(buffer[:0], rest...)
		}
		if err != nil {
			return buffer
		}
	}
}

// forward writes the whole lines of chunk in as few calls as it can, and returns the rest.
func (l *lane) forward(chunk []byte, pass func(line []byte) bool) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	unwritten, next := 0, 0
	for {
		length := bytes.IndexByte(chunk[next:], '\n') + 1
		if length == 0 {
			l.writeLocked(chunk[unwritten:next])
			return chunk[next:]
		}
		if !pass(chunk[next : next+length]) {
			l.writeLocked(chunk[unwritten:next])
			unwritten = next + length
		}
		next += length
	}
}

// inject writes between two lines, and reports whether all was written.
func (l *lane) inject(line []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.writeLocked(line)
}

func (l *lane) writeLocked(lines []byte) bool {
	if len(lines) == 0 {
		return true
	}
	_, err := l.dst.Write(lines)
	return err == nil
}
