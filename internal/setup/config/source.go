package config

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// asUTF8 undoes what editors add: byte order marks, UTF-16 and other line ends.
func asUTF8(data []byte) []byte {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		data = fromUTF16(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		data = fromUTF16(data, binary.BigEndian)
	}
	text := strings.TrimLeft(string(data), "\ufeff")
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

// lineOf returns the line that sets key, or else the one that sets the table it is in.
func lineOf(data []byte, key []string) int {
	var parser unstable.Parser
	parser.Reset(data)
	var table []string
	line, longest := 1, 0
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind != unstable.KeyValue {
			table = nil
		}
		path := slices.Clone(table)
		var last unstable.Range
		for parts := expression.Key(); parts.Next(); {
			path, last = append(path, string(parts.Node().Data)), parts.Node().Raw
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		}
		if shared := min(len(path), len(key)); shared > longest && slices.Equal(path[:shared], key[:shared]) {
			line, longest = parser.Shape(last).Start.Line, shared
		}
	}
	return line
}

// diagnose finds the key of a line that is not valid TOML, and the likely slip.
func diagnose(line string) (key, hint string) {
	key, value, isSetting := strings.Cut(line, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	if !isSetting || strings.ContainsAny(key, `"'#[ `) {
		key = ""
	}
	switch {
	case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
		hint = "save the file as UTF-8"
	case strings.ContainsAny(line, "“”‘’"):
		hint = `use straight quotes (")`
	case strings.Contains(line, "\u00a0"):
		hint = "the line holds a no-break space"
	case !isSetting && strings.Contains(line, ":"):
		hint = "write key = value"
	case strings.EqualFold(value, "true") || strings.EqualFold(value, "false"):
		if value == strings.ToLower(value) {
			return key, ""
		}
		hint = "write " + strings.ToLower(value)
	case key != "" && value != "" && !strings.ContainsAny(value, `"'[{#`):
		hint = `text needs quotes, as in "` + value + `"`
	default:
		return key, ""
	}
	return key, "; " + hint
}
