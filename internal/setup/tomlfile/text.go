// Package tomlfile reads TOML as people save it, and names the line of each mistake.
package tomlfile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

// Text returns a file as UTF-8 whose lines end in LF.
func Text(data []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decode(data))
}

// decode follows a byte order mark. Files that a release has opened must keep
// opening, so it also allows a second mark, and a stray byte after UTF-16.
func decode(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad UTF-16 is replaced, and is no error
	return strings.TrimSuffix(strings.TrimLeft(string(text), byteOrderMark), "\ufffd")
}

// Lines returns the lines of [Text], each with the ending that it has in the file.
func Lines(data []byte) (lines []string) {
	for text := decode(data); text != ""; {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			end = len(text)
		} else if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

// EncodeLike returns text in the encoding of an existing file.
func EncodeLike(existing []byte, text string) ([]byte, error) {
	switch {
	case bytes.HasPrefix(existing, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(existing, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(existing, []byte(byteOrderMark)):
		return []byte(byteOrderMark + text), nil
	default:
		return []byte(text), nil
	}
}
