// Package tomlfile reads TOML as people save it, and names the line of each mistake.
package tomlfile

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agenttui/agenttui/internal/sys/filewatch"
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

// Watch yields what read makes of a file: at once, and again whenever that or
// its error changes, until ctx ends. read is given what [os.ReadFile] returned.
func Watch[T any](ctx context.Context, path string, read func(path string, data []byte, err error) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var last T
		var lastMistake string // never empty after the first reading
		for data, err := range filewatch.Contents(ctx, path) {
			value, err := read(path, data, err)
			if reflect.DeepEqual(value, last) && fmt.Sprint(err) == lastMistake {
				continue
			}
			if last, lastMistake = value, fmt.Sprint(err); !yield(value, err) {
				return
			}
		}
	}
}
