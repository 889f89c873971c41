package acp

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"strings"
)

// skimmer finds the members of JSON objects in one pass, and copies nothing. Most of
// a session's bytes are in long strings of no interest, which encoding/json reads
// some twenty times slower. It does not check all that it skips.
type skimmer struct {
	text   []byte
	at     int
	broken bool
}

// peek returns the next byte that is not space, or 0 at the end.
func (s *skimmer) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; !isSpace(c) {
			return c
		}
	}
	return 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func (s *skimmer) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// object calls member with each key, which must read the value that follows. It returns
// the whole value, and for one that is not an object does no more.
func (s *skimmer) object(member func(key []byte)) json.RawMessage {
	if s.peek() != '{' {
		return s.value()
	}
	start := s.at
	s.at++
	for more := s.peek() != '}'; more && !s.broken; more = s.take(',') {
		key := s.value()
		if s.broken || key[0] != '"' || !s.take(':') {
			s.broken = true
			return nil
		}
		member(unquoted(key))
	}
	s.broken = s.broken || !s.take('}')
	return s.text[start:s.at]
}

// value reads any value.
func (s *skimmer) value() json.RawMessage {
	first := s.peek()
	start := s.at
	switch first {
	case '"':
		s.skipString()
	case '{', '[':
		s.skipNested()
	default:
		for s.at < len(s.text) && !isSpace(s.text[s.at]) && strings.IndexByte(",:]}", s.text[s.at]) < 0 {
			s.at++
		}
	}
	s.broken = s.broken || s.at == start
	return s.text[start:s.at]
}

func (s *skimmer) skipString() {
	length := closingQuote(s.text[s.at+1:])
	if length < 0 {
		s.at, s.broken = len(s.text), true
		return
	}
	s.at += length + len(`""`)
}

func (s *skimmer) skipNested() {
	for depth := 0; s.at < len(s.text); {
		switch s.text[s.at] {
		case '"':
			s.skipString()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if s.at++; depth == 0 {
			return
		}
	}
	s.broken = true
}

// closingQuote returns the index of the first quote that is not escaped, or -1.
func closingQuote(text []byte) int {
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return -1
		}
		at += next
		escapes := 0
		for escapes < at && text[at-escapes-1] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at
		}
		at = skipEscaped(text, at+1) - 1
	}
}

// skipEscaped goes on from an escaped quote, eight bytes at a time, for as long as each
// quote has just one backslash before it. Code has too many to search for them one by one.
func skipEscaped(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		window := text[at-2 : at+8]
		if places(window[2:], '"')&(^places(window[1:], '\\')|places(window, '\\')) != 0 {
			break
		}
	}
	return at
}

// places sets the top bit for each of the first eight bytes that is c.
func places(text []byte, c byte) uint64 {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	differences := binary.LittleEndian.Uint64(text) ^ ones*uint64(c)
	return ^(differences&low + low | differences | low)
}

// unquoted returns what a JSON string says, and nothing for any other value.
func unquoted(value []byte) []byte {
	if len(value) < len(`""`) || value[0] != '"' {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	_ = json.Unmarshal(value, &text) // a string that is not valid says nothing
	return []byte(text)
}

// word reads a value that should be a string.
func (s *skimmer) word() string { return string(unquoted(s.value())) }

// given reads a value, for which null is the same as none.
func (s *skimmer) given() json.RawMessage {
	if value := s.value(); string(value) != "null" {
		return value
	}
	return nil
}
