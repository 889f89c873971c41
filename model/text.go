package model

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	headlineLength = 200
	maxKeyBytes    = 1024
	tabAsSpaces    = "    "
	zeroWidthJoin  = '\u200d'
	emojiStyle     = '\ufe0f'
)

// Text makes foreign text safe for a terminal. Line feeds stay and tabs become
// spaces. Control, bidirectional and invisible characters are spelled out, as
// in <U+202E>, because dropping them would hide part of what is approved.
func Text(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	var previous rune
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		next, _ := utf8.DecodeRuneInString(s[i+size:])
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<0x%02X>", s[i])
		case r == '\t':
			out.WriteString(tabAsSpaces)
		case r == '\n', isVisible(r), shapesEmoji(previous, r, next):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "<U+%04X>", r)
			r = '>'
		}
		previous = r
		i += size
	}
	return out.String()
}

// Line is [Text] for one line: each line break shows as ⏎.
func Line(s string) string {
	return strings.ReplaceAll(Text(s), "\n", " ⏎ ")
}

func isVisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r >= ' ' && r != 0x7f
	}
	return !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// shapesEmoji reports whether an invisible r only selects or joins pictures,
// where it can hide nothing.
func shapesEmoji(previous, r, next rune) bool {
	switch r {
	case emojiStyle:
		return isPicture(previous)
	case zeroWidthJoin:
		return (isPicture(previous) || previous == emojiStyle) && isPicture(next)
	default:
		return false
	}
}

func isPicture(r rune) bool {
	return r >= 0x2100 && r != utf8.RuneError && unicode.In(r, unicode.So, unicode.Sk)
}

// unescaped drops the escapes that could be taken for the end of a JSON string.
var unescaped = strings.NewReplacer(`\\`, "", `\"`, "")

// IsEnvelope reports whether s is a JSON message, whole or cut short, rather
// than words for a person. A shell group such as `{ make; }` is not one.
func IsEnvelope(s string) bool {
	const space = " \t\r\n\ufeff"
	s = strings.TrimLeft(s, " \t\r\n[") // a set of ASCII alone is many times quicker over a long run
	rest, isObject := strings.CutPrefix(strings.TrimLeft(s, space+"["), "{")
	if !isObject {
		return false
	}
	rest = strings.TrimLeft(rest, space)
	if strings.TrimRight(rest, space+"]") == "}" {
		return true
	}
	rest, isQuoted := strings.CutPrefix(rest, `"`)
	_, rest, isClosed := strings.Cut(unescaped.Replace(rest[:min(len(rest), maxKeyBytes)]), `"`)
	rest = strings.TrimLeft(rest, space)
	return isQuoted && (!isClosed || rest == "" || rest[0] == ':')
}

// headline is s as a short, safe line, or nothing if s is an envelope.
func headline(s string) string {
	if IsEnvelope(s) {
		return ""
	}
	var lines []string
	for line := range strings.Lines(clip(strings.TrimSpace(s), 4*headlineLength)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return clip(Line(strings.Join(lines, "\n")), headlineLength)
}

// clip cuts s to at most limit characters, the last of them an ellipsis. The
// result never keeps a long s alive.
func clip(s string, limit int) string {
	count, cut := 0, 0
	for i := range s {
		if count++; count == limit {
			cut = i
		} else if count > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// clipMiddle cuts s to at most limit characters, and says so where it did. It keeps
// both ends, since a long message gives its result first and its question last.
func clipMiddle(s string, limit int) string {
	const gap = "\n\n[… the middle of this message is left out …]\n\n"
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	head, tail := 0, len(s)
	for range (limit - utf8.RuneCountInString(gap)) / 2 {
		_, first := utf8.DecodeRuneInString(s[head:])
		_, last := utf8.DecodeLastRuneInString(s[:tail])
		head, tail = head+first, tail-last
	}
	return s[:head] + gap + s[tail:]
}
