// Package jsonl splits a stream of JSON lines in bounded memory, however long a
// line is. What makes a line long is nearly always one string, such as a
// picture or a tool's output, so long strings are cut and the rest is kept.
package jsonl

import (
	"bytes"
	"unicode/utf8"
)

const (
	// keptString is how many bytes of a string survive at least.
	keptString = 4 << 10
	// maxLine bounds a line once its strings are cut.
	maxLine = 1 << 20
)

// Splitter gathers lines from pieces of a stream. The zero value is ready.
type Splitter struct {
	line     []byte
	overflow bool

	inString bool
	escaped  bool // the last byte was a backslash that begins an escape
	hexLeft  int  // digits still to come in a \u escape
	length   int  // of the string so far
	cutting  bool
}

// Feed takes the next piece, and calls emit for each line that it completes. A
// line is valid only during the call, and is nil if it was too large to keep.
func (s *Splitter) Feed(piece []byte, emit func(line []byte)) {
	for len(piece) > 0 {
		head, rest, complete := bytes.Cut(piece, []byte("\n"))
		if complete && len(s.line) == 0 && len(head) <= maxLine {
			emit(head)
		} else if s.gather(head); complete {
			s.Flush(emit)
		}
		piece = rest
	}
}

// Flush emits a last line that has no line feed, if there is one.
func (s *Splitter) Flush(emit func(line []byte)) {
	if s.overflow {
		emit(nil)
	} else if len(s.line) > 0 {
		emit(s.line)
	}
	*s = Splitter{}
}

func (s *Splitter) gather(part []byte) {
	for _, c := range part {
		if !s.keeps(c) {
			continue
		}
		if s.overflow = len(s.line) == maxLine; s.overflow {
			return
		}
		s.line = append(s.line, c)
	}
}

// keeps steps past one byte, and reports whether it stays in the line.
func (s *Splitter) keeps(c byte) bool {
	switch {
	case !s.inString:
		s.inString, s.length = c == '"', 0
		return true
	case s.escaped:
		if s.escaped = false; c == 'u' {
			s.hexLeft = 4
		}
	case s.hexLeft > 0:
		s.hexLeft--
	case c == '"':
		s.inString, s.cutting = false, false
	default:
		s.cutting = s.cutting || s.length >= keptString && utf8.RuneStart(c)
		s.escaped = c == '\\'
	}
	s.length++
	return !s.cutting
}
