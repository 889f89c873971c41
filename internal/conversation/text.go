package conversation

import (
	"bytes"
	"slices"

	"github.com/agenttui/agenttui/internal/sys/jsonl"
)

// text returns a line, which is valid until the next call. It is nil if the line is too large even with its strings cut.
func (f *file) text(s span) (line []byte, isCut bool) {
	switch {
	case f.blockHas(s.start, s.end):
		return f.block[s.start-f.blockStart : s.end-f.blockStart], false
	case !s.isHuge():
		f.line = f.readInto(f.line, s.start, s.end)
		return f.line, false
	case f.readWithoutPictures(s):
		return f.line, false
	}
	var splitter jsonl.Splitter
	for start := s.start; start < s.end && f.err == nil; start += blockBytes {
		f.line = f.readInto(f.line, start, min(start+blockBytes, s.end))
		splitter.Feed(f.line, func(whole []byte) { line = bytes.Clone(whole) })
	}
	return line, true
}

// readWithoutPictures reads a huge line without the middle of each long run of base64, and reports whether it then fits.
// A pasted screenshot is what mostly makes a line huge, and the words beside it should stay whole.
func (f *file) readWithoutPictures(s span) (fits bool) {
	const pieceBytes = 16 << 10
	var piece []byte
	f.line = slices.Grow(f.line[:0], maxLineBytes)
	for start, run := s.start, 0; start < s.end && f.err == nil; start += pieceBytes {
		piece = f.readInto(piece, start, min(start+pieceBytes, s.end))
		if run++; bytes.ContainsAny(piece, `"\ ,`) {
			run = 0
		}
		switch {
		case len(f.line)+len(piece) > maxLineBytes:
			return false
		case run <= 1: // the first piece of a run stays, since an escape may end in it
			f.line = append(f.line, piece...)
		case run == 2:
			f.line = append(f.line, " [… encoded data is left out …] "...)
		}
	}
	return f.err == nil
}
