package work

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SharingNotes says how many other sessions work in the same tree, if any do.
func SharingNotes(others int) []string {
	switch others {
	case 0:
		return nil
	case 1:
		return []string{"another session shares this folder"}
	default:
		return []string{fmt.Sprintf("%d other sessions share this folder", others)}
	}
}

// sentence makes a note of an error's words.
func sentence(words string) string {
	if first, size := utf8.DecodeRuneInString(words); size > 0 {
		words = string(unicode.ToUpper(first)) + words[size:]
	}
	return strings.TrimSuffix(words, ".") + "."
}
