package proxy

import (
	"bytes"
	"io"
	"slices"
	"sync"
)

// chunkSize is how much is read at a time. A longer line grows the buffer.
const chunkSize = 256 << 10

// maxKept is the largest buffer that outlasts its line.
const maxKept = 16 * chunkSize

// lineWriter writes one direction of the stream. It writes only whole lines, so that a
// line of the proxy's own never lands inside another.
type lineWriter struct {
	mu  sync.Mutex
	dst io.Writer
}

// relay copies each line of src for which pass returns true, and returns what
// followed the last line break. A line is valid only during the call to pass.
// It goes on reading after a failed write, or the other end of src would block.
func (l *lineWriter) relay(src io.Reader, pass func(line []byte) bool) (tail []byte) {
	buffer := make([]byte, 0, chunkSize)
	for {
		if len(buffer) == cap(buffer) {
			buffer = slices.Grow(buffer, len(buffer))
		}
		kept := len(buffer)
		n, err := src.Read(buffer[kept:cap(buffer)])
		buffer = buffer[:kept+n]
		if bytes.IndexByte(buffer[kept:], '\n') >= 0 {
			rest := l.forward(buffer, pass)
			if cap(buffer) > maxKept && len(rest) < chunkSize {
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
func (l *lineWriter) forward(chunk []byte, pass func(line []byte) bool) []byte {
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
func (l *lineWriter) inject(line []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.writeLocked(line)
}

func (l *lineWriter) writeLocked(lines []byte) bool {
	if len(lines) == 0 {
		return true
	}
	_, err := l.dst.Write(lines)
	return err == nil
}
